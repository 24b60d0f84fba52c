// planish-bench: times Planish and its baselines on a generated mesh or on a file.
#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/benchmark/grid.hpp"
#include "apps/benchmark/machine.hpp"
#include "apps/benchmark/steps.hpp"
#include "apps/benchmark/suite.hpp"
#include "apps/benchmark/vtk_baseline.hpp"
#include "planish/io.hpp"

namespace planish::benchmark {
namespace {

struct Arguments {
  Plan plan;
  std::string file;
  ReadOptions reading;
  double nodes = 5e5;
  GridRecipe recipe;
  std::vector<std::string> kinds{"uniform"};
  std::string json;
  std::string save;
  std::string output;
  bool steps = false;
};

void declare(CLI::App& app, Arguments& a) {
  app.add_option("file", a.file, "A mesh to use instead of a generated one");
  app.add_option("--metric", a.reading.metric, "The file's metric array");
  app.add_option("--nodes", a.nodes, "Size of the generated mesh")
      ->check(CLI::Range(9.0, 2.4e8))
      ->capture_default_str();
  app.add_option("--kinds", a.kinds, "The kinds of mesh to generate, one after the other")
      ->delimiter(',')
      ->check(CLI::IsMember(grid_kinds()))
      ->excludes("file")
      ->capture_default_str();
  app.add_option("--quads", a.recipe.quads, "Share of its squares that stay quads")->check(CLI::Range(0.0, 1.0));
  app.add_option("--thrown", a.recipe.thrown, "Share of its nodes thrown far enough to tangle it")
      ->check(CLI::Range(0.0, 1.0));
  app.add_flag("!--natural-order", a.recipe.shuffled, "Number its nodes row by row, not at random");
  app.add_option("--parts", a.plan.parts, "What to measure (default: all)")
      ->delimiter(',')
      ->check(CLI::IsMember(Plan{}.parts));
  app.add_option("--backends", a.plan.backends, "Default: all that there are")
      ->delimiter(',')
      ->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--threads", a.plan.threads, "Thread counts for the CPU; 0 is all cores")
      ->delimiter(',')
      ->check(CLI::NonNegativeNumber);
  app.add_option("--device", a.plan.device, "The GPU");
  app.add_option("--block-size", a.plan.block_size, "Threads in a CUDA block, for the sweep timings");
  app.add_option("--repeats", a.plan.repeats, "Runs behind each median")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--json", a.json, "Also write the figures to this file");
  app.add_option("--save", a.save, "Only write the generated mesh to this file");
  app.add_flag("--steps", a.steps, "Only time a Smoother that follows a wall, and adapts, round an aerofoil")
      ->excludes("file", "--kinds", "--parts");
  app.add_option("--vtk-files", a.output, "Only time VTK reading the .vtu file and writing the content of this one");
}

Mesh obtain_mesh(const Arguments& a, const std::string& kind) {
  if (!a.file.empty()) return read(a.file, a.reading);
  GridRecipe recipe = a.recipe;
  const bool second_order = kind == "second-order" || kind == "bowed";
  recipe.columns = recipe.rows = static_cast<int>(std::ceil(std::sqrt(a.nodes / (second_order ? 4 : 1))));
  recipe.metric = a.plan.wants("metric") && a.save.empty() && kind != "surface";
  grid_kinds().at(kind)(recipe);
  Mesh mesh = make_grid(recipe);
  constexpr double bulge = 0.02;  // that of a circle with 40 edges
  if (second_order) raise_order(mesh, kind == "bowed" ? Bowing::all : Bowing::boundary, bulge);
  return mesh;
}

void print(const Row& row, nlohmann::ordered_json& json) {
  std::printf("%-36s", row.name.c_str());
  for (const auto& [key, value] : row.figures) {
    if (const double* number = std::get_if<double>(&value)) {
      std::printf(*number >= 1000 ? "  %s %.0f" : "  %s %.4g", key.c_str(), *number);
      json[row.name][key] = *number;
    } else {
      std::printf("  %s %s", key.c_str(), std::get<std::string>(value).c_str());
      json[row.name][key] = std::get<std::string>(value);
    }
  }
  std::printf("\n");
  std::fflush(stdout);
}

void measure(const Arguments& a, const std::string& kind, nlohmann::ordered_json& json) {
  const auto emit = [&](const Row& row) {
    print({(a.kinds.size() > 1 ? kind + ": " : "") + row.name, row.figures}, json);
  };
  Subject subject(obtain_mesh(a, kind), kind == "far");
  const Quality input = quality(subject.fresh(), {.backend = Backend::cpu});
  emit({"mesh",
        {{"nodes", static_cast<double>(subject.nodes())},
         {"cells", static_cast<double>(subject.mesh().cell_count())},
         {"worst", input.worst},
         {"mean", input.mean},
         {"inverted", static_cast<double>(input.inverted)}}});
  run_suite(subject, a.plan, emit);
}

void run(Arguments& a) {
  if (!a.save.empty() && a.kinds.size() > 1) throw ArgumentError("--save takes one kind of mesh");
  if (!a.save.empty()) return write(obtain_mesh(a, a.kinds[0]), a.save);
  nlohmann::ordered_json json;
  const Hardware machine = hardware();
  const bool has_gpu = static_cast<std::size_t>(a.plan.device) < machine.devices.size();
  if (a.plan.backends.empty())
    a.plan.backends = has_gpu ? std::vector<std::string>{"cuda", "cpu"} : std::vector<std::string>{"cpu"};
  print({"hardware",
         {{"cpu", processor_name()},
          {"cores", static_cast<double>(machine.threads)},
          {"simd", machine.simd},
          {"gpu", has_gpu ? machine.devices[a.plan.device].name : "none"},
          {"planish", std::string(version())}}},
        json);
  if (!a.output.empty()) {
    print(time_vtk_files(a.file, a.output, a.plan.repeats), json);
  } else if (a.steps) {
    time_steps(a.nodes, configurations(a.plan), a.plan.repeats, [&](const Row& row) { print(row, json); });
  } else {
    for (const std::string& kind : a.kinds) measure(a, kind, json);
  }
  if (!a.json.empty() && !(std::ofstream(a.json) << json.dump(1) << std::endl))
    throw FileError("cannot write " + a.json);
}

}  // namespace
}  // namespace planish::benchmark

int main(int argc, char** argv) try {
  CLI::App app("Times Planish and its baselines on a generated mesh or on a file, and checks the results.");
  planish::benchmark::Arguments arguments;
  planish::benchmark::declare(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  planish::benchmark::run(arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "planish-bench: %s\n", error.what());
  return 1;
}
