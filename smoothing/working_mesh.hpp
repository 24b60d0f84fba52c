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

/// WorkingView says what the arrays hold. They are empty when they are not in use.
template <class Exec>
struct WorkingMesh {
  std::shared_ptr<const Topology<Exec>> topology;  ///< the input's own, until an edge is flipped
  Buffer<Exec, Index> input_nodes;
  Buffer<Exec, Point> points;
  Buffer<Exec, double> heights;
  Buffer<Exec, Facing> facings;
  BowStore<Exec> bows;
  Buffer<Exec, Point> unrounded;  ///< `points` of a tilted plane, before round_to_output

  /// What to go back to, numbered as its topology. Only that is set until one is made.
  struct Checkpoint {
    std::shared_ptr<const Topology<Exec>> topology;
    Buffer<Exec, Point> points{}, bows{};
    Buffer<Exec, double> heights{};
    Buffer<Exec, InputTriangle> containing_triangles{};  ///< on a curved surface, where they cannot be found again
  } checkpoint;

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
        bows{copy_of(exec, input.bow_store().by_id), copy_of(exec, input.bow_store().curved)},
        checkpoint{topology},
        awake(exec.template zeros<std::uint8_t>(topology->node_count)),
        moved(exec.template zeros<std::uint8_t>(topology->node_count)) {
    exec.copy(input.points(), points.size(), points.data());
    if (!input.chart().curved()) return;
    heights = exec.template allocate<double>(points.size());
    exec.copy(input.positions().heights, heights.size(), heights.data());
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
            .input_node = {input_nodes.data()},
            .pressures = pressures.data(),
            .heights = heights.data(),
            .facings = facings.data(),
            .bows = bows.view(*topology)};
  }
  [[nodiscard]] CellQuality quality() const { return view().quality(); }
  [[nodiscard]] Positions positions() const { return {points.data(), heights.data()}; }

  struct Reordered {
    Buffer<Exec, Point> points;  ///< these are empty until a flip makes the two numberings differ
    Buffer<Exec, double> heights;
    Positions positions;
  };

  /// Positions that are numbered as the input's, in this mesh's numbering.
  [[nodiscard]] Reordered reordered(Exec& exec, const Positions& input) const {
    if (input_nodes.size() == 0) return {{}, {}, input};
    Reordered copy{exec.template allocate<Point>(input_nodes.size()),
                   exec.template allocate<double>(input.curved() ? input_nodes.size() : 0),
                   {}};
    Point* to = copy.points.data();
    double* to_heights = copy.heights.data();
    const Index* from = input_nodes.data();
    exec.for_each("origins", input_nodes.size(), [=] PLANISH_HD(Index node) {
      to[node] = input.points[from[node]];
      if (input.curved()) to_heights[node] = input.heights[from[node]];
    });
    copy.positions = {to, to_heights};
    return copy;
  }

  /// From these positions of the input's topology.
  const double* find_size_changes(Exec& exec, const Topology<Exec>& input, const Positions& before) {
    if (size_changes.size() == 0)
      size_changes = log_size_changes(exec, input, before, input_nodes.data(), *topology, positions());
    return size_changes.data();
  }

  /// Takes a topology in which the flagged nodes have other cells, and repaired fans.
  void adopt(Exec& exec, Topology<Exec> next, const std::uint8_t* changed) {
    auto old = group_by_color(exec, next, repair_colors(exec, next, changed));
    renumber(exec, std::make_shared<Topology<Exec>>(std::move(next)), std::move(old));
    forget_slack(exec);
  }

  void save(Exec& exec) {
    checkpoint = {topology};
    checkpoint.points = copy_of(exec, points);
    checkpoint.bows = copy_of(exec, bows.by_id);
    checkpoint.heights = copy_of(exec, heights);
    if (heights.size() > 0) checkpoint.containing_triangles = copy_of(exec, containing_triangles);
  }

  /// Goes back to the checkpoint's cells, but not to its points. Returns whether they were others.
  bool restore_cells(Exec& exec) {
    if (checkpoint.topology == topology) return false;
    renumber(exec, checkpoint.topology, permuted(exec, topology->by_id, checkpoint.topology->ids.data()));
    return true;
  }

  /// Goes back to the rest of the checkpoint. If none was made, that is the input, with its nodes at `origins`.
  void restore_nodes(Exec& exec, const InputView& input, const Point* origins, const Point* input_bows) {
    const WorkingView mesh = view();
    const bool saved = checkpoint.points.size() > 0;
    const Positions from =
        saved ? Positions{checkpoint.points.data(), checkpoint.heights.data()} : Positions{origins, input.heights};
    const InputTriangle* triangles = checkpoint.containing_triangles.data();
    const Index free_nodes = topology->free_nodes();
    exec.for_each("roll back", points.size(), [=] PLANISH_HD(Index node) {
      const Index source = saved ? node : mesh.input_node(node);
      mesh.points[node] = from.points[source];
      if (!from.curved()) return;
      mesh.heights[node] = from.heights[source];
      if (node < free_nodes)
        mesh.containing_triangles[node] = saved ? triangles[node] : input.whole(input.triangle_at(source));
    });
    exec.copy(saved ? checkpoint.bows.data() : input_bows, bows.by_id.size(), bows.by_id.data());
    forget_slack(exec);
    size_changes = {};
  }

  /// For when cells have changed other than by a move.
  void forget_slack(Exec& exec) {
    Facing* facing = facings.data();
    exec.for_each("forget slack", facings.size(), [=] PLANISH_HD(Index cell) { facing[cell].slack = 0; });
  }

 private:
  /// Node n of the next topology is now old[n]. Free nodes are first in both.
  void renumber(Exec& exec, std::shared_ptr<const Topology<Exec>> next, Buffer<Exec, Index> old) {
    topology = std::move(next);
    const auto follow = [&](auto&... arrays) { ((arrays = permuted(exec, arrays, old.data())), ...); };
    follow(input_nodes, points, heights, awake, moved, held, pressures, pulls, metric, containing_triangles);
    size_changes = {};
    if (input_nodes.size() == 0) input_nodes = std::move(old);
  }
};

}  // namespace planish::detail
