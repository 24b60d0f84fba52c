// Target::input: the cells as they were built, less their noise.
#pragma once

#include "smoothing/targets/clean_layers.hpp"
#include "smoothing/targets/denoise.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

struct InputTarget : TargetSource {
  static constexpr TargetTraits traits{
      .name = Target::input, .objective = Objective::cell_target, .lifts = false, .from_mesh = true};

  /// Holds the nodes that untangling has not moved, so that only the others are evened out.
  template <class Exec>
  static void untangled(Workspace<Exec>& workspace) {
    WorkingMesh<Exec>& mesh = workspace.mesh;
    mesh.held = workspace.exec.template allocate<std::uint8_t>(mesh.points.size());
    std::uint8_t* held = mesh.held.data();
    const WorkingView view = mesh.view();
    const Point* origins = workspace.input.points();
    workspace.exec.for_each("unmoved nodes", mesh.points.size(), [=] PLANISH_HD(Index node) {
      held[node] = same(view.points[node], origins[view.input_node(node)]) ? 1 : 0;
    });
  }

  template <class Exec>
  static void settled(Workspace<Exec>& workspace) {
    Exec& exec = workspace.exec;
    const WorkingView mesh = workspace.mesh.view();
    const Index nodes = workspace.mesh.topology->node_count;
    const CellGraph graph{mesh.cells, mesh.points, twin_sides(exec, *workspace.mesh.topology)};
    workspace.target.cells = workspace.arena.keep(denoised_cells(exec, graph));
    workspace.mesh.held = find_held_nodes(exec, graph, nodes);
    Point* anchors = workspace.arena.keep(exec.template allocate<Point>(nodes));
    exec.for_each("anchors", nodes, [=] PLANISH_HD(Index node) { anchors[mesh.input_node(node)] = mesh.points[node]; });
    workspace.target.anchors = anchors;
  }
};

}  // namespace planish::detail
