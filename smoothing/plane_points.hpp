// The working mesh's points before projection, which is how the caller gets them.
#pragma once

#include "smoothing/curved/place_middles.hpp"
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
    if (workspace.mesh.unrounded.size() > 0) data_ = workspace.mesh.unrounded.data();
    if (!workspace.input.chart().projected()) return;
    degrees_ = unprojected_points(workspace);
    data_ = degrees_.data();
  }
  [[nodiscard]] const Point* data() const { return data_; }

 private:
  Buffer<Exec, Point> degrees_;
  const Point* data_;
};

/// The points in space that the caller gets of a tilted plane or a curved surface, times the chart's scale.
struct SpacePoints {
  Chart chart;
  Positions positions;
  Rows<double> caller;  ///< as they came
  bool single_precision;

  template <class Exec>
  SpacePoints(const Workspace<Exec>& workspace, const Positions& working)
      : chart(workspace.input.chart()),
        positions(working),
        caller(workspace.caller_points.rows),
        single_precision(workspace.caller.single_precision) {}

  PLANISH_INLINE Vector3 operator()(Index node, Index id) const {
    if (chart.curved()) return positions[node];
    if (same(positions.points[node], chart.in_plane(caller[id]))) return chart.in_space(caller[id]);
    const Vector3 at = chart.from_tilted(positions.points[node], caller[id]);
    return single_precision ? nearest_floats(at) : at;
  }
};

template <class Exec>
void round_to_degrees(Workspace<Exec>& workspace) {
  const Chart chart = workspace.input.chart();
  const auto degrees = unprojected_points(workspace);
  const Point* from = degrees.data();
  Point* points = workspace.mesh.points.data();
  workspace.exec.for_each("project", degrees.size(),
                          [=] PLANISH_HD(Index node) { points[node] = chart.project(from[node]); });
}

template <class Exec>
void round_to_space(Workspace<Exec>& workspace) {
  WorkingMesh<Exec>& mesh = workspace.mesh;
  mesh.unrounded = copy_of(workspace.exec, mesh.points);
  const SpacePoints output(workspace, {mesh.unrounded.data()});
  const Index* ids = mesh.topology->ids.data();
  Point* points = mesh.points.data();
  workspace.exec.for_each("round in space", mesh.points.size(), [=] PLANISH_HD(Index node) {
    points[node] = output.chart.axes.flat(output(node, ids[node]));
  });
}

/// Makes the working mesh what it would be if it were read from the points that the caller will get.
template <class Exec>
void round_to_output(Workspace<Exec>& workspace) {
  const Chart& chart = workspace.input.chart();
  WorkingMesh<Exec>& mesh = workspace.mesh;
  place_middles(workspace);
  if (chart.projected()) round_to_degrees(workspace);
  if (chart.tilted()) round_to_space(workspace);
  if (chart.projected() || chart.tilted()) mesh.size_changes = {};
  mesh.bows = measure_bows(workspace.exec, *mesh.topology, mesh.points.data());
}

}  // namespace planish::detail
