#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <utility>

#include "smoothing/cuda/primitives.hpp"

namespace planish::detail {
namespace {

/// CUB is called twice: to learn how much scratch memory it needs, and to do the work.
template <class Call>
void run_cub(Queue& queue, const char* name, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), name);
  const auto scratch = queue.allocate<char>(bytes + 1);
  check(call(scratch.data(), bytes), name);
}

}  // namespace

void scan_on_device(Queue& queue, const DeviceBuffer<Slot>& values) {
  run_cub(queue, "scan", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.data(), static_cast<int>(values.size()),
                                         queue.stream());
  });
}

void sort_on_device(Queue& queue, DeviceBuffer<std::uint32_t>& keys, DeviceBuffer<Index>& values, int bits) {
  if (keys.size() == 0) return;
  auto other_keys = queue.allocate<std::uint32_t>(keys.size());
  auto other_values = queue.allocate<Index>(keys.size());
  cub::DoubleBuffer<std::uint32_t> key_pair(keys.data(), other_keys.data());
  cub::DoubleBuffer<Index> value_pair(values.data(), other_values.data());
  run_cub(queue, "sort", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_pair, value_pair, static_cast<int>(keys.size()), 0, bits,
                                           queue.stream());
  });
  if (key_pair.selector == 1) std::swap(keys, other_keys);
  if (value_pair.selector == 1) std::swap(values, other_values);
}

}  // namespace planish::detail
