// The mesh that is being smoothed. It starts as a copy of the input, and can be given other cells between rounds.
#pragma once

#include <memory>
#include <utility>

#include "coloring/color.hpp"
#include "coloring/layout.hpp"
#include "mesh/build.hpp"
#include "mesh/grading.hpp"
#include "mesh/input_mesh.hpp"
#include "mesh/statistics.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

/// Colours a topology, and numbers its nodes colour by colour.
template <class Exec>
void color_and_group(Exec& exec, Topology<Exec>& topology, int color_splits) {
  const auto colors = color_nodes(exec, topology);
  if (color_splits > 1) split_colors(exec, colors, topology.ids.data(), color_splits);
  group_by_color(exec, topology, colors);
}

/// WorkingView says what the arrays hold. They are empty when they are not in use.
template <class Exec>
struct WorkingMesh {
  std::shared_ptr<const Topology<Exec>> topology;  ///< the input's own, until an edge is flipped
  Buffer<Exec, Index> input_nodes;
  Buffer<Exec, Point> points;
  std::shared_ptr<const Topology<Exec>> checkpoint_topology;
  Buffer<Exec, Point> checkpoint;  ///< positions to go back to, numbered as there
  Buffer<Exec, std::uint8_t> awake, moved, held;
  Buffer<Exec, NodeKind> kinds;
  Buffer<Exec, double> pressures;     ///< against the change of size
  Buffer<Exec, double> size_changes;  ///< see log_size_changes; empty if nodes have moved since they were found
  Buffer<Exec, Point> pulls;
  Buffer<Exec, Tensor> metric;
  Buffer<Exec, InputTriangle> containing_triangles;  ///< of the free nodes

  WorkingMesh() = default;
  WorkingMesh(Exec& exec, const InputMesh<Exec>& input)
      : topology(input.shared_topology()),
        points(exec.template allocate<Point>(topology->node_count)),
        checkpoint_topology(topology),
        awake(exec.template zeros<std::uint8_t>(topology->node_count)),
        moved(exec.template zeros<std::uint8_t>(topology->node_count)) {
    exec.copy(input.points(), points.size(), points.data());
  }

  [[nodiscard]] WorkingView view() const {
    return {.points = points.data(),
            .awake = awake.data(),
            .moved = moved.data(),
            .kinds = kinds.data(),
            .held = held.data(),
            .pulls = pulls.data(),
            .metric = metric.data(),
            .containing_triangles = containing_triangles.data(),
            .cells = topology->cells(),
            .fans = topology->fans(),
            .roles = topology->roles.data(),
            .boundary_neighbours = topology->boundary_neighbours.data(),
            .input_node = {input_nodes.data()}};
  }
  [[nodiscard]] CellQuality quality() const { return {topology->cells(), points.data(), metric.data()}; }

  struct Reordered {
    Buffer<Exec, Point> copy;  ///< empty until a flip makes the two numberings differ
    const Point* points;
  };
  /// Points that are numbered as the input's, in this mesh's numbering.
  [[nodiscard]] Reordered reordered(Exec& exec, const Point* input) const {
    auto copy = exec.template allocate<Point>(input_nodes.size());
    Point* to = copy.data();
    const Index* from = input_nodes.data();
    exec.for_each("origins", copy.size(), [=] PLANISH_HD(Index node) { to[node] = input[from[node]]; });
    const Point* result = copy.size() > 0 ? to : input;
    return {std::move(copy), result};
  }

  /// From these points of the input's topology.
  const double* find_size_changes(Exec& exec, const Topology<Exec>& input, const Point* input_points) {
    if (size_changes.size() == 0)
      size_changes = log_size_changes(exec, input, input_points, input_nodes.data(), *topology, points.data());
    return size_changes.data();
  }

  /// Takes a topology in which the flagged nodes have other cells, and repaired fans.
  void adopt(Exec& exec, Topology<Exec> next, const std::uint8_t* changed) {
    auto old = group_by_color(exec, next, repair_colors(exec, next, changed));
    renumber(exec, std::make_shared<Topology<Exec>>(std::move(next)), std::move(old));
  }

  void save(Exec& exec) {
    checkpoint = copy_of(exec, points);
    checkpoint_topology = topology;
  }

  /// Goes back to the checkpoint's cells, but not to its points. Returns whether they were others.
  bool restore_cells(Exec& exec) {
    if (checkpoint_topology == topology) return false;
    auto old = copy_of(exec, checkpoint_topology->ids);
    Index* number = old.data();
    const Index* by_id = topology->by_id.data();
    exec.for_each("old numbers", old.size(), [=] PLANISH_HD(Index node) { number[node] = by_id[number[node]]; });
    renumber(exec, checkpoint_topology, std::move(old));
    return true;
  }

 private:
  /// Node n of the next topology is now old[n]. Free nodes are first in both.
  void renumber(Exec& exec, std::shared_ptr<const Topology<Exec>> next, Buffer<Exec, Index> old) {
    topology = std::move(next);
    const auto follow = [&](auto&... arrays) { ((arrays = permuted(exec, arrays, old.data())), ...); };
    follow(input_nodes, points, awake, moved, held, pressures, pulls, metric, containing_triangles);
    size_changes = {};
    if (input_nodes.size() == 0) input_nodes = std::move(old);
  }
};

}  // namespace planish::detail
