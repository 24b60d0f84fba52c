// The working mesh's points before projection, which is how the caller gets them.
#pragma once

#include "smoothing/workspace.hpp"

namespace planish::detail {

template <class Exec>
Buffer<Exec, Point> unprojected_points(Workspace<Exec>& workspace) {
  const Chart chart = workspace.input.chart();
  const WorkingView mesh = workspace.mesh.view();
  const Point* origins = workspace.input.points();
  const Point* starts = workspace.input.plane_points();
  const bool single_precision = workspace.caller.single_precision;
  auto degrees = workspace.exec.template allocate<Point>(workspace.mesh.points.size());
  Point* out = degrees.data();
  workspace.exec.for_each("unproject", degrees.size(), [=] PLANISH_HD(Index node) {
    const Point start = starts[mesh.input_node(node)];
    out[node] = chart.unproject(mesh.points[node], origins[mesh.input_node(node)], start);
    if (single_precision && out[node].y != start.y) out[node].y = nearest_float(out[node].y);
  });
  return degrees;
}

/// The working points themselves where there is no projection, and otherwise a copy.
template <class Exec>
class PlanePoints {
 public:
  explicit PlanePoints(Workspace<Exec>& workspace) : data_(workspace.mesh.points.data()) {
    if (!workspace.input.chart().lonlat) return;
    degrees_ = unprojected_points(workspace);
    data_ = degrees_.data();
  }
  [[nodiscard]] const Point* data() const { return data_; }

 private:
  Buffer<Exec, Point> degrees_;
  const Point* data_;
};

/// Rounds the working points to the projections of those that the caller will get.
template <class Exec>
void round_to_output(Workspace<Exec>& workspace) {
  const Chart chart = workspace.input.chart();
  if (!chart.lonlat) return;
  const auto degrees = unprojected_points(workspace);
  const Point* from = degrees.data();
  Point* points = workspace.mesh.points.data();
  workspace.mesh.size_changes = {};
  workspace.exec.for_each("project", degrees.size(),
                          [=] PLANISH_HD(Index node) { points[node] = chart.project(from[node]); });
}

}  // namespace planish::detail
