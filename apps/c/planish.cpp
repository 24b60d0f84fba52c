// The C functions: struct sizes, status codes and messages.
#include "planish/planish.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "apps/c/convert.hpp"

struct planish_smoother {
  planish_smoother(const planish_mesh& arrays, const planish::Options& options)
      : mesh(arrays, options.flip), smoother(mesh.view(), options) {}

  planish::c::BoundMesh mesh;
  planish::Smoother smoother;
};

namespace {

using planish::ArgumentError;
using Diagnostics = std::vector<planish::Diagnostic>;
namespace c = planish::c;

// A fixed buffer, so that reporting a failure cannot itself fail.
thread_local std::array<char, 4096> message{};
thread_local std::optional<planish::Code> failure;
thread_local Diagnostics warnings;

int finish(int status, std::string_view text, planish::Code code = planish::Code::other) noexcept {
  message[text.copy(message.data(), message.size() - 1)] = '\0';
  failure = status == PLANISH_OK ? std::nullopt : std::optional(code);
  return status;
}

/// Runs `call`, which returns its warnings, and lets no exception reach C.
template <class Call>
int guarded(const Call& call) noexcept {
  try {
    warnings = call();
    std::string lines;
    for (const planish::Diagnostic& warning : warnings) lines.append(lines.empty() ? "" : "\n").append(warning.message);
    return finish(PLANISH_OK, lines);
  } catch (const ArgumentError& error) {
    return finish(PLANISH_ERROR_ARGUMENT, error.what(), error.code());
  } catch (const planish::MeshError& error) {
    return finish(PLANISH_ERROR_MESH, error.what(), error.code());
  } catch (const planish::DeviceError& error) {
    return finish(PLANISH_ERROR_DEVICE, error.what(), error.code());
  } catch (const std::bad_alloc&) {
    return finish(PLANISH_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return finish(PLANISH_ERROR_OTHER, error.what());
  } catch (...) {
    return finish(PLANISH_ERROR_OTHER, "unknown exception");
  }
}

template <class T>
T& require(T* pointer, const std::string& name) {
  if (pointer == nullptr) throw ArgumentError(name + " is null");
  return *pointer;
}

/// A growable struct's name, and its size when first published, which is the least that a caller may have.
struct Layout {
  const char* name;
  std::size_t first_size;
};
constexpr Layout mesh_layout{"mesh", offsetof(planish_mesh, colors) + sizeof(void*)};
constexpr Layout options_layout{"options", offsetof(planish_options, every) + sizeof(std::int64_t)};
constexpr Layout report_layout{"report", offsetof(planish_report, smooth_seconds) + sizeof(double)};

void check_size(std::size_t size, const Layout& layout) {
  constexpr std::size_t implausible = 4096;
  if (size < layout.first_size || size > implausible) {
    throw ArgumentError(std::string("the size of ") + layout.name + " is given as " + std::to_string(size) +
                        "; pass it and its size to planish_" + layout.name + "_init first");
  }
}

/// Fills a caller's struct of `size` bytes. Members that only the caller knows become zero.
template <class T>
void store(T value, T* target, std::size_t size) {
  value.struct_size = size;
  std::memset(target, 0, size);
  std::memcpy(target, &value, std::min(size, sizeof value));
}

/// Reads a caller's struct over the defaults. Members that only the caller knows must be unused.
template <class T>
T load(const T* source, T defaults, const Layout& layout) {
  const std::size_t size = require(source, layout.name).struct_size;
  check_size(size, layout);
  const std::size_t known = std::min(size, sizeof defaults);
  const auto* bytes = reinterpret_cast<const unsigned char*>(source);
  if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
    throw ArgumentError(std::string(layout.name) + " sets a member that Planish " + planish_version() + " lacks");
  }
  std::memcpy(&defaults, source, known);
  return defaults;
}

template <class T>
int initialize(T* target, std::size_t size, const T& defaults, const Layout& layout) {
  return guarded([&] {
    check_size(size, layout);
    store(defaults, &require(target, layout.name), size);
    return Diagnostics();
  });
}

planish_mesh load(const planish_mesh* mesh) { return load(mesh, c::default_mesh(), mesh_layout); }

planish::Options load(const planish_options* options) {
  return options == nullptr ? planish::Options{} : c::convert(load(options, c::default_options(), options_layout));
}

/// Runs `smooth` and hands on its report, whose size is checked before any node moves.
template <class Smooth>
int reporting(planish_report* report, const Smooth& smooth) {
  return guarded([&] {
    if (report != nullptr) check_size(report->struct_size, report_layout);
    planish::Report result = smooth();
    if (report != nullptr) store(c::convert(result), report, report->struct_size);
    return std::move(result.diagnostics);
  });
}

}  // namespace

int planish_mesh_init(planish_mesh* mesh, size_t size) {
  return initialize(mesh, size, c::default_mesh(), mesh_layout);
}

int planish_options_init(planish_options* options, size_t size) {
  return initialize(options, size, c::default_options(), options_layout);
}

int planish_report_init(planish_report* report, size_t size) {
  return initialize(report, size, planish_report{}, report_layout);
}

int planish_smooth(const planish_mesh* mesh, const planish_options* options, planish_report* report) {
  return reporting(report, [&] {
    const planish::Options chosen = load(options);
    const c::BoundMesh bound(load(mesh), chosen.flip);
    planish::Report result = planish::smooth(bound.view(), chosen);
    bound.take_outputs(result);
    return result;
  });
}

int planish_quality(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics) {
  return guarded([&] {
    planish_statistics& result = require(statistics, "statistics");
    planish::Quality found = planish::quality(c::BoundMesh(load(mesh)).view(), load(options));
    result = c::convert(found);
    return std::move(found.diagnostics);
  });
}

int planish_assess(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics,
                   planish_assessment* assessment) {
  return guarded([&] {
    require(statistics, "statistics");
    require(assessment, "assessment");
    planish::Options assessing = load(options);
    assessing.assess = true;
    planish::Quality found = planish::quality(c::BoundMesh(load(mesh)).view(), assessing);
    *statistics = c::convert(found);
    *assessment = c::assessment_of(found);
    return std::move(found.diagnostics);
  });
}

int planish_smoother_create(const planish_mesh* mesh, const planish_options* options, planish_smoother** smoother) {
  return guarded([&] {
    require(smoother, "smoother") = nullptr;
    *smoother = new planish_smoother(load(mesh), load(options));
    return Diagnostics();
  });
}

int planish_smoother_smooth(planish_smoother* smoother, planish_report* report) {
  return reporting(report, [&] {
    planish::Report result = require(smoother, "smoother").smoother.smooth();
    smoother->mesh.take_outputs(result);
    return result;
  });
}

void planish_smoother_destroy(planish_smoother* smoother) { delete smoother; }

const char* planish_message() { return message.data(); }

const char* planish_code(int32_t index) {
  if (index < 0 || index >= (failure ? 1 : std::ssize(warnings))) return "";
  return planish::name(failure ? *failure : warnings[index].code).data();  // names are string literals
}

const char* planish_version() {
  static const std::string version(planish::version());
  return version.c_str();
}
