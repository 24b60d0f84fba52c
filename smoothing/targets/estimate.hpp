// Judges the input, and gives each cell its target.
#pragma once

#include <utility>

#include "smoothing/targets/denoise.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// Holds the nodes that stay, and flags the kept cells if any is stretched.
template <class Exec, class Outlook>
void estimate_intent(Workspace<Exec>& workspace, const Outlook& outlook, double sure_stretch) {
  Exec& exec = workspace.exec;
  const Topology<Exec>& topology = *workspace.mesh.topology;
  const Index nodes = topology.node_count;
  const OwnNodes own = topology.own();
  auto first_flags = exec.template zeros<std::uint8_t>(nodes);
  const auto second_flags = exec.template zeros<std::uint8_t>(nodes);
  WorkingView mesh = workspace.mesh.view();
  auto evidence = gather_evidence(exec, topology, mesh, outlook, {first_flags.data(), second_flags.data()});
  // The flags of order become the marks of the two zones, and the first of those the holds.
  std::uint8_t* held = first_flags.data();
  std::uint8_t* stretched = second_flags.data();
  mesh.held = held;
  const Intent<Outlook> intent{mesh, outlook, evidence.data(), sure_stretch};
  const std::int64_t sure = count_where(exec, "sure nodes", nodes, [=] PLANISH_HD(Index node) {
    return (intent.surely_ordered(node) || intent.surely_stretched(node)) && own(node);
  });
  if (sure == 0) return;

  exec.for_each("seed zones", nodes, [=] PLANISH_HD(Index node) {
    held[node] = intent.order_mark(node, held[node] != 0);
    stretched[node] = intent.stretch_mark(node);
  });
  grow_zone(exec, workspace.mesh, held, rings_of_order);
  grow_zone(exec, workspace.mesh, stretched, rings_of_stretch);
  const std::int64_t holds = count_where(exec, "hold nodes", nodes, [=] PLANISH_HD(Index node) {
    held[node] = zone::has(held[node]) && mesh.roles[node] != Role::fixed ? held_by_target : 0;
    return held[node] != 0 && own(node);
  });
  auto kept_cells = exec.template allocate<std::uint8_t>(mesh.cells.count);
  std::uint8_t* kept = kept_cells.data();
  const std::int64_t found = count_where(exec, "keep cells", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    kept[cell] = intent.keeps(cell, stretched) ? 1 : 0;
    return kept[cell] != 0 && !mesh.cells.is_ghost(cell) && is_stretched(mesh.cells, outlook.of_cell(cell), cell);
  });
  if (holds > 0) workspace.mesh.held = std::move(first_flags);
  if (found == 0) return;
  workspace.traits.objective = Objective::cell_target;
  workspace.target.kept_cells = workspace.arena.keep(std::move(kept_cells));
  workspace.target.evidence = workspace.arena.keep(std::move(evidence));
  workspace.target.stretched_cells = static_cast<Index>(found);
}

template <class Exec>
void estimate_intent(Workspace<Exec>& workspace, double sure_stretch) {
  const WorkingView mesh = workspace.mesh.view();
  if (mesh.heights == nullptr) return estimate_intent(workspace, InPlane{mesh.points}, sure_stretch);
  Arena normals;
  estimate_intent(workspace, look_at_surface(workspace.exec, mesh, workspace.mesh.topology->node_count, normals),
                  sure_stretch);
}

/// Gives each kept cell a row of corners. The first two rows are those of the ideal triangle and quad.
template <class Exec>
void make_target_rows(Workspace<Exec>& workspace) {
  constexpr Slot ideal_rows = 2;
  Exec& exec = workspace.exec;
  const CellTable cells = workspace.mesh.topology->cells();
  const std::uint8_t* kept = workspace.target.kept_cells;
  auto rows = exec.template allocate<Slot>(cells.count + 1);
  Slot* row = rows.data();
  exec.for_each("count kept cells", rows.size(),
                [=] PLANISH_HD(Index cell) { row[cell] = cell < cells.count ? kept[cell] : 0; });
  const std::size_t count = ideal_rows + exec.scan(rows);
  exec.for_each("rows of targets", cells.count, [=] PLANISH_HD(Index cell) {
    row[cell] = kept[cell] != 0 ? ideal_rows + row[cell] : cells.is_triangle(cell) ? 0 : 1;
  });
  auto* corners = workspace.arena.keep(exec.template allocate<CornerTarget<double>>(count << cells.place_bits));
  exec.for_each("ideal targets", cells.corner(ideal_rows, 0),
                [=] PLANISH_HD(Index corner) { corners[corner] = ideal_corner(3 + cells.cell_of(corner)); });
  workspace.target.corners = corners;
  workspace.target.rows = workspace.arena.keep(std::move(rows));
}

/// Gives the kept cells the corners that they have at these points, or ideal ones if they are invalid there.
template <class Exec>
void set_cell_targets(Workspace<Exec>& workspace, const Positions& positions) {
  if (workspace.target.corners == nullptr) make_target_rows(workspace);
  const CellTable cells = workspace.mesh.topology->cells();
  const TargetData target = workspace.target;
  workspace.exec.for_each("cell targets", cells.count, [=] PLANISH_HD(Index cell) {
    if (target.kept_cells[cell] == 0) return;
    const CellCorners corners(cells, positions, nullptr, cell);
    const int size = cells.size(cell);
    bool valid = true;
    for (int k = 0; k < size && valid; ++k) {
      const auto [next, previous] = corners[k];
      valid = cross(next, previous) > 0;
      target.corner(cells, cell, k) = corner_like(next, previous);
    }
    for (int k = 0; k < size && !valid; ++k) target.corner(cells, cell, k) = ideal_corner(size);
  });
}

/// Finds where the nodes would be without their noise, and aims the cells at that. A curved surface keeps its noise.
template <class Exec>
void aim_at_denoised(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  if (mesh.heights != nullptr) return set_cell_targets(workspace, mesh.positions());
  const Index nodes = workspace.mesh.topology->node_count;
  const auto denoised = denoised_points(workspace.exec, *workspace.mesh.topology, mesh, workspace.target);
  const Point* points = denoised.data();
  set_cell_targets(workspace, {points});
  Point* places = workspace.arena.keep(workspace.exec.template allocate<Point>(nodes));
  workspace.exec.for_each("places", nodes,
                          [=] PLANISH_HD(Index node) { places[mesh.input_node(node)] = points[node]; });
  workspace.target.places = places;
}

}  // namespace planish::detail
