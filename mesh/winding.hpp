// Decides which cells are stored clockwise.
#pragma once

#include "mesh/sides.hpp"

namespace planish::detail {

/// Gives every cell a positive area. If neighbours then agree, as they do in a valid mesh, that is the winding.
template <class Exec>
void guess_winding(Exec& exec, const CellTable& cells, const Positions& points) {
  exec.for_each("guess winding", cells.count, [=] PLANISH_HD(Index cell) {
    cells.flags[cell] = cells.stored_area(cell, points) < 0 ? CellTable::reversed : 0;
  });
}

/// Union-find without locks. A parent is always lower than its child, so whatever the order of
/// the unions, each set ends with its lowest member as the root.
///
/// Races are safe. Only a root is ever linked, by a compare-and-swap that fails if it has stopped being one. Any other
/// store replaces a member's parent by an ancestor, so a stale value is still in the same set, and still lower.
struct Forest {
  Index* parent;

  [[nodiscard]] PLANISH_INLINE Index root_of(Index x) const {
    for (Index up = atomic_load(parent + x); up != x; up = atomic_load(parent + x)) {
      const Index higher = atomic_load(parent + up);
      if (higher != up) atomic_store(parent + x, higher);
      x = higher;
    }
    return x;
  }

  PLANISH_INLINE void join(Index a, Index b) const {
    do {
      a = root_of(a);
      b = root_of(b);
    } while (a != b && !atomic_replace(parent + greater(a, b), greater(a, b), lesser(a, b)));
  }
};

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

/// On a surface, neighbours need only agree. A one-sided piece stays as it is stored, and is fixed where they do not.
template <class Exec>
void wind_sheets(Exec& exec, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const auto parents = agreeing_cells(exec, cells, topology.fans());
  const Forest forest{parents.data()};
  exec.for_each("wind sheets", cells.count, [=] PLANISH_HD(Index cell) {
    cells.flags[cell] = forest.root_of(2 * cell) % 2 == 1 ? CellTable::reversed : 0;
  });
}

/// Makes neighbours agree, then gives each connected piece a positive area.
template <class Exec>
void wind_pieces(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology, const Positions& points) {
  using Wide = unsigned long long;  // what CUDA's atomics take
  const CellTable cells = topology.cells();
  const auto parents = agreeing_cells(exec, cells, topology.fans());
  const Forest forest{parents.data()};
  const Index twisted = first_where(exec, "one-sided pieces", cells.count, [=] PLANISH_HD(Index cell) {
    return forest.root_of(2 * cell) == forest.root_of(2 * cell + 1);
  });
  if (twisted != none) {
    throw MeshError("the cells connected to " + cell_name(mesh, twisted) +
                    " form a one-sided strip, which has no winding");
  }

  // A root is 2p if the cell agrees with its piece's first cell p, and 2p + 1 if not. Areas are summed in fixed
  // point, relative to the piece's largest.
  const auto largest_areas = exec.template zeros<Wide>(cells.count);
  const auto total_areas = exec.template zeros<Wide>(cells.count);
  Wide* largest = largest_areas.data();
  Wide* total = total_areas.data();
  exec.for_each("largest cells", cells.count, [=] PLANISH_HD(Index cell) {
    const double area = cells.stored_area(cell, points);
    atomic_max<Wide>(largest + forest.root_of(2 * cell) / 2, bits_of(magnitude(area)));
  });
  constexpr Index run = 64;  // cells that share one atomic addition
  exec.for_each("piece areas", (cells.count + run - 1) / run, [=] PLANISH_HD(Index i) {
    FixedSum sum;
    const Index end = lesser(cells.count, run * (i + 1));
    for (Index cell = run * i; cell < end; ++cell) {
      const Index root = forest.root_of(2 * cell);
      const double area = cells.stored_area(cell, points);
      if (area != 0) sum.add((root % 2 == 0 ? area : -area) / double_from(largest[root / 2]));
      if (cell + 1 < end && forest.root_of(2 * cell + 2) / 2 == root / 2) continue;
      atomic_add(total + root / 2, static_cast<Wide>(sum.steps));
      sum = {};
    }
  });
  exec.for_each("wind cells", cells.count, [=] PLANISH_HD(Index cell) {
    const Index root = forest.root_of(2 * cell);
    const bool piece_reversed = static_cast<std::int64_t>(total[root / 2]) < 0;
    cells.flags[cell] = piece_reversed != (root % 2 == 1) ? CellTable::reversed : 0;
  });
}

}  // namespace planish::detail
