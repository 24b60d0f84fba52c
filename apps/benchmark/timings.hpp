// Timings of Planish itself. Each is the median of several runs from the same input.
#pragma once

#include "apps/benchmark/results.hpp"
#include "apps/benchmark/subject.hpp"
#include "smoothing/tuning.hpp"

namespace planish::benchmark {

struct CallTiming {
  Row row;
  double seconds = 0;
  std::string digest;
};

/// Host arrays in to host arrays out. On a GPU, an untimed call comes first, to make the context.
CallTiming time_whole_call(Subject& subject, const std::string& name, const Options& options, int repeats);

/// The first three sweeps from the input, in which every node is visited and nearly every one moves.
Row time_sweep(Subject& subject, const std::string& name, Options options, const detail::Tuning& tuning,
               bool with_metric, int repeats);

/// The fewest sweeps that reach both figures of `rival`, or 0 if 50 do not.
int sweeps_to_pass(Subject& subject, Options options, const Quality& rival);

}  // namespace planish::benchmark
