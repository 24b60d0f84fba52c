// Decides which cells are stored clockwise.
#pragma once

#include "mesh/forest.hpp"
#include "mesh/sides.hpp"
#include "mesh/spread_checks.hpp"

namespace planish::detail {

/// Gives every cell a positive area. If neighbours then agree, as they do in a valid mesh, that is the winding.
template <class Exec>
void guess_winding(Exec& exec, const CellTable& cells, const Positions& points) {
  exec.for_each("guess winding", cells.count, [=] PLANISH_HD(Index cell) {
    cells.flags[cell] = cells.stored_area(cell, points) < 0 ? CellTable::reversed : 0;
  });
}

/// Member 2c is cell c as stored and 2c + 1 is cell c reversed; members whose windings agree are joined.
template <class Exec>
Buffer<Exec, Index> agreeing_cells(Exec& exec, const CellTable& cells, const Fans& fans) {
  auto parents = exec.template allocate<Index>(2 * static_cast<std::size_t>(cells.count));
  const Forest forest{parents.data()};
  exec.for_each("plant forest", parents.size(), [=] PLANISH_HD(Index i) { forest.parent[i] = i; });
  exec.for_each("join cells", cells.count, [=] PLANISH_HD(Index cell) {
    for (int k = 0; k < cells.size(cell); ++k) {
      const Index side = cells.corner(cell, k);
      const Twins twins = twins_of(cells, fans, side);
      if (twins.count != 1 || twins.last > side) continue;
      forest.join(2 * cell, 2 * cells.cell_of(twins.last) + (twins.parallel ? 1 : 0));
      forest.join(2 * cell + 1, 2 * cells.cell_of(twins.last) + (twins.parallel ? 0 : 1));
    }
  });
  return parents;
}

/// On a surface, neighbours need only agree. A one-sided component stays as it is stored, and is fixed where they do
/// not.
template <class Exec>
void wind_sheets(Exec& exec, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const auto parents = agreeing_cells(exec, cells, topology.fans());
  const Forest forest{parents.data()};
  exec.for_each("wind sheets", cells.count, [=] PLANISH_HD(Index cell) {
    cells.flags[cell] = forest.root_of(2 * cell) % 2 == 1 ? CellTable::reversed : 0;
  });
}

using AreaBits = unsigned long long;  // what CUDA's atomics take

/// Gives the total area of each part that a rank has of a connected component the sign of the whole's.
template <class Exec>
void wind_across_seams(Exec& exec, const MeshView& mesh, const Forest& forest, const Buffer<Exec, AreaBits>& largest,
                       Buffer<Exec, AreaBits>& totals) {
  const auto roots = exec.template allocate<Index>(totals.size());
  Index* root = roots.data();
  exec.for_each("roots", roots.size(), [=] PLANISH_HD(Index cell) { root[cell] = forest.root_of(2 * cell); });
  std::vector<AreaBits> total = exec.read(totals.data(), totals.size());
  const std::vector<AreaBits> unit = exec.read(largest.data(), largest.size());
  const auto area_of = [&](Index part) {
    return FixedSum{static_cast<std::int64_t>(total[part])}.value() * double_from(unit[part]);
  };
  for (const auto& [part, reversed] : wind_parts(*exec.seams, mesh, exec.read(root, roots.size()), area_of))
    total[part] = reversed ? ~AreaBits{0} : 0;
  totals = from_host(exec, total);
}

/// Makes neighbours agree, then gives each connected component a positive area.
template <class Exec>
void wind_components(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, const Positions& points) {
  const CellTable cells = topology.cells();
  const auto parents = agreeing_cells(exec, cells, topology.fans());
  const Forest forest{parents.data()};
  const Index twisted = first_where(exec, "one-sided components", cells.count, [=] PLANISH_HD(Index cell) {
    return forest.root_of(2 * cell) == forest.root_of(2 * cell + 1);
  });
  if (twisted != none) throw one_sided_error(id_of(mesh.cell_ids, twisted));

  // A root is 2p if the cell agrees with its component's first cell p, and 2p + 1 if not. Areas are summed in fixed
  // point, relative to the component's largest.
  const auto largest_areas = exec.template zeros<AreaBits>(cells.count);
  auto total_areas = exec.template zeros<AreaBits>(cells.count);
  AreaBits* largest = largest_areas.data();
  AreaBits* total = total_areas.data();
  exec.for_each("largest cells", cells.count, [=] PLANISH_HD(Index cell) {
    const double area = cells.stored_area(cell, points);
    atomic_max<AreaBits>(largest + forest.root_of(2 * cell) / 2, bits_of(magnitude(area)));
  });
  constexpr Index run = 64;  // cells that share one atomic addition
  exec.for_each("component areas", (cells.count + run - 1) / run, [=] PLANISH_HD(Index i) {
    FixedSum sum;
    const Index end = lesser(cells.count, run * (i + 1));
    for (Index cell = run * i; cell < end; ++cell) {
      const Index root = forest.root_of(2 * cell);
      const double area = cells.stored_area(cell, points);
      if (area != 0 && !cells.is_ghost(cell)) sum.add((root % 2 == 0 ? area : -area) / double_from(largest[root / 2]));
      if (cell + 1 < end && forest.root_of(2 * cell + 2) / 2 == root / 2) continue;
      atomic_add(total + root / 2, static_cast<AreaBits>(sum.steps));
      sum = {};
    }
  });
  if (topology.is_piece()) wind_across_seams(exec, mesh, forest, largest_areas, total_areas);
  total = total_areas.data();
  exec.for_each("wind cells", cells.count, [=] PLANISH_HD(Index cell) {
    const Index root = forest.root_of(2 * cell);
    const bool whole_reversed = static_cast<std::int64_t>(total[root / 2]) < 0;
    cells.flags[cell] =
        (cells.flags[cell] & ~CellTable::reversed) | (whole_reversed != (root % 2 == 1) ? CellTable::reversed : 0);
  });
}

}  // namespace planish::detail
