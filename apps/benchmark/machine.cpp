#include "apps/benchmark/machine.hpp"

#include <malloc.h>

#include <cstdlib>
#include <fstream>

#include "smoothing/cuda/device.hpp"
#include "smoothing/stopwatch.hpp"
#ifdef PLANISH_HAVE_CUDA
#include "apps/benchmark/device_mesh.hpp"
#endif

namespace planish::benchmark {
namespace {

/// The rest of the first line of a /proc file that starts with `key`.
std::string proc_entry(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(line.find_first_not_of(" \t:", key.size()));
  }
  return {};
}

double proc_bytes(const char* path, const std::string& key) {
  return 1024 * std::strtod(proc_entry(path, key).c_str(), nullptr);
}
double status_bytes(const std::string& key) { return proc_bytes("/proc/self/status", key); }

}  // namespace

std::string processor_name() { return proc_entry("/proc/cpuinfo", "model name"); }

double resident_bytes() { return proc_bytes("/proc/self/smaps_rollup", "Pss"); }

PeakMemory::PeakMemory(const Options& options) : on_device_(options.backend == Backend::cuda), device_(options.device) {
  if (!on_device_) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // resets the high-water mark
    base_ = status_bytes("VmRSS");
  }
#ifdef PLANISH_HAVE_CUDA
  if (on_device_) {
    const detail::DeviceScope scope(device_);
    std::uint64_t zero = 0;
    detail::check(cudaMemPoolSetAttribute(detail::Channel::acquire(device_)->pool, cudaMemPoolAttrUsedMemHigh, &zero),
                  "resetting the peak");
  }
#endif
}

double PeakMemory::bytes() const {
#ifdef PLANISH_HAVE_CUDA
  if (on_device_) {
    std::uint64_t peak = 0;
    detail::check(cudaMemPoolGetAttribute(detail::Channel::acquire(device_)->pool, cudaMemPoolAttrUsedMemHigh, &peak),
                  "reading the peak");
    return static_cast<double>(peak);
  }
#endif
  return status_bytes("VmHWM") - base_;
}

#ifdef PLANISH_HAVE_CUDA

Row time_device_copy(int device) {
  constexpr std::size_t bytes = std::size_t{1} << 29U;
  const detail::DeviceScope scope(device);
  detail::Queue queue(device, false, nullptr, 1);
  const auto from = queue.allocate<char>(bytes);
  const auto to = queue.allocate<char>(bytes);
  detail::check(cudaMemsetAsync(from.data(), 0x5a, bytes, queue.stream()), "filling an array");
  std::vector<double> times;
  for (int i = 0; i < 9; ++i) {
    queue.finish();
    const detail::Stopwatch watch;
    detail::check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, queue.stream()), "a copy");
    queue.finish();
    times.push_back(watch.seconds());
  }
  return {"device-to-device copy", {{"GB_per_s", 2e-9 * bytes / median(times)}}};
}

Row time_resident_calls(Subject& subject, Options options, int repeats) {
  const detail::DeviceScope scope(options.device);
  options.sweeps = 10;
  DeviceMesh mesh(subject.fresh(), options.device);
  Smoother smoother(mesh.view(), options);
  std::vector<double> times;
  Report report;
  for (int i = 0; i <= repeats; ++i) {
    mesh.upload_points();
    const detail::Stopwatch watch;
    report = smoother.smooth();
    if (i > 0) times.push_back(watch.seconds());
  }
  mesh.download();
  subject.verify(report);
  return {"cuda Smoother, resident", {{"ms", 1e3 * median(times)}, {"sweeps", static_cast<double>(report.sweeps)}}};
}

#else

Row time_device_copy(int /*device*/) { return {}; }
Row time_resident_calls(Subject& /*subject*/, Options /*options*/, int /*repeats*/) { return {}; }

#endif

}  // namespace planish::benchmark
