#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "tests/support/meshes.hpp"

namespace {
planish::Backend chosen_backend = planish::Backend::cpu;
}

planish::Backend planish::test::backend() { return chosen_backend; }

int planish::test::run_on_chosen_backend(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    if (std::string_view(argv[i]) == "--backend=cuda") chosen_backend = planish::Backend::cuda;
  }
  if (chosen_backend == planish::Backend::cuda && planish::hardware().devices.empty()) {
    const char* setting = std::getenv("PLANISH_REQUIRE_GPU");
    const bool required = setting != nullptr && std::string_view(setting) == "1";
    std::printf("%s: %s\n", required ? "FAILED" : "skipped", planish::hardware().no_device_reason.c_str());
    return required ? 1 : 77;
  }
  return doctest::Context(argc, argv).run();
}
