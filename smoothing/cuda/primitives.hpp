// Sorting and scanning, by CUB. They mean what the CPU executor's do.
#pragma once

#include "mesh/portable.hpp"
#include "smoothing/cuda/queue.hpp"

namespace planish::detail {

void scan_on_device(Queue& queue, const DeviceBuffer<Slot>& values);
void sort_on_device(Queue& queue, DeviceBuffer<std::uint32_t>& keys, DeviceBuffer<Index>& values, int bits);

}  // namespace planish::detail
