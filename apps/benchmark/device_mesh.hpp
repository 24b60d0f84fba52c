// A copy of a host mesh in device memory, as a GPU solver would hold it.
#pragma once

#include <vector>

#include "mesh/arguments.hpp"
#include "smoothing/cuda/queue.hpp"

namespace planish::benchmark {

class DeviceMesh {
 public:
  DeviceMesh(const MeshView& host, int device) : host_(host), view_(host), queue_(device, false, nullptr, 0) {
    const std::size_t nodes = host.node_count;
    const std::size_t cells = detail::cell_count(host);
    view_.memory = Memory::device;
    view_.stream = queue_.stream();
    view_.points = mirror(host.points, nodes * detail::point_stride(host), true);
    for (Integers* values :
         {&view_.connectivity, &view_.offsets, &view_.regions, &view_.lines, &view_.line_tags, &view_.labels}) {
      const std::size_t size = values->size();
      *values = values->wide() ? Integers(mirror(static_cast<const std::int64_t*>(values->data()), size, false), size)
                               : Integers(mirror(static_cast<const std::int32_t*>(values->data()), size, false), size);
    }
    view_.pinned = mirror(host.pinned, nodes, false);
    view_.metric = mirror(host.metric, nodes * host.metric_components, false);
    view_.reference = mirror(host.reference, nodes * detail::point_stride(host), false);
    view_.adapt.values = mirror(host.adapt.values, nodes * host.adapt.components, false);
    view_.adapted_metric = mirror(host.adapted_metric, 6 * nodes, true);
    for (FieldView& field : view_.fields) field.values = mirror(field.values, nodes * field.components, true);
    for (FieldView& field : view_.cell_fields) field.values = mirror(field.values, cells * field.components, true);
    const std::size_t cell_bytes = host.connectivity.size() * (host.connectivity.wide() ? 8 : 4);
    view_.new_connectivity = mirror(static_cast<const char*>(host.new_connectivity), cell_bytes, true);
    view_.quality = mirror(host.quality, cells, true);
    view_.quality_before = mirror(host.quality_before, cells, true);
    view_.colors = mirror(host.colors, nodes, true);
  }

  [[nodiscard]] const MeshView& view() const { return view_; }

  void upload_points() {
    queue_.upload(rows(host_.points, host_.node_count * detail::point_stride(host_)), view_.points);
    queue_.finish();
  }
  /// Copies all that smoothing writes back to the host mesh.
  void download() {
    for (const Output& output : outputs_) queue_.download(output.from, output.to);
  }

 private:
  struct Output {
    const void* from;
    detail::HostRows to;
  };

  template <class T>
  static detail::HostRows rows(const T* data, std::size_t count) {
    return {reinterpret_cast<char*>(const_cast<T*>(data)), count, sizeof(T), sizeof(T)};
  }

  template <class T>
  T* mirror(const T* data, std::size_t count, bool output) {
    if (data == nullptr || count == 0) return nullptr;
    char* copy = buffers_.emplace_back(queue_.allocate<char>(count * sizeof(T))).data();
    queue_.upload(rows(data, count), copy);
    if (output) outputs_.push_back({copy, rows(data, count)});
    return reinterpret_cast<T*>(copy);
  }

  MeshView host_;
  MeshView view_;
  detail::Queue queue_;
  std::vector<detail::DeviceBuffer<char>> buffers_;
  std::vector<Output> outputs_;
};

}  // namespace planish::benchmark
