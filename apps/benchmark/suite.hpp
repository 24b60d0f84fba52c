// Which measurements make up each part of the benchmark.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "apps/benchmark/results.hpp"
#include "apps/benchmark/subject.hpp"

namespace planish::benchmark {

struct Plan {
  std::vector<std::string> parts = {"call", "sweep", "metric", "scalar", "vtk", "device"};
  std::vector<std::string> backends;
  std::vector<int> threads = {0};
  int device = 0;
  int block_size = 0;
  int repeats = 3;

  [[nodiscard]] bool wants(const std::string& part) const { return std::count(parts.begin(), parts.end(), part) > 0; }
};

/// Each back end and thread count of the plan, and what rows call it.
std::vector<Options> configurations(const Plan& plan);
std::string label(const Options& options);

/// Hands each row to `emit` as soon as it is measured. Throws if a result is wrong, or differs between back ends.
void run_suite(Subject& subject, const Plan& plan, const std::function<void(const Row&)>& emit);

}  // namespace planish::benchmark
