// What the benchmark asks of the machine itself. The GPU's part is empty in a build without CUDA.
#pragma once

#include <string>

#include "apps/benchmark/results.hpp"
#include "apps/benchmark/subject.hpp"

namespace planish::benchmark {

std::string processor_name();

/// Of the whole process, with its share of the pages that others have too.
double resident_bytes();

/// The most memory that is in use from now on, beyond what is in use now.
class PeakMemory {
 public:
  explicit PeakMemory(const Options& options);
  [[nodiscard]] double bytes() const;

 private:
  bool on_device_;
  [[maybe_unused]] int device_;
  double base_ = 0;
};

/// A large copy within the device, counting bytes read and written.
Row time_device_copy(int device);

/// Repeated calls of a Smoother on arrays that stay on the device.
Row time_resident_calls(Subject& subject, Options options, int repeats);

}  // namespace planish::benchmark
