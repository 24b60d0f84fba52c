// Keeps hanging nodes on their edges. To the topology, such an edge and the finer ones along it are boundaries.
#pragma once

#include "mesh/open_sides.hpp"

namespace planish::detail {

/// The sizes of box that hold a side: a bit for each exponent, modulo 64.
struct BoxSizes {
  std::uint64_t used = 0;
  double least = infinity;
  double most = 0;

  PLANISH_INLINE static std::uint64_t bit_of(double size) { return std::uint64_t{1} << (bits_of(size) >> 52U) % 64; }
  PLANISH_INLINE void merge(const BoxSizes& other) {
    used |= other.used;
    least = lesser(least, other.least);
    most = greater(most, other.most);
  }
};

/// Fixes each boundary node that lies on a side of another cell, and that side's ends. Boundaries must slide.
template <class Exec>
void fix_hanging(Exec& exec, const Topology<Exec>& topology, const CallerPoints& points) {
  const OpenSides<Exec> open = find_open_sides(exec, topology, points);
  const OpenSideTable table = open.table();
  const auto sizes = exec.reduce("box sizes", table.count, BoxSizes{}, [=] PLANISH_HD(Index i, BoxSizes & found) {
    const double size = table.sides[i].box_size();
    if (size > 0 && finite(size)) found.merge({BoxSizes::bit_of(size), size, size});
  });
  const CellTable cells = topology.cells();
  const bool curved = points.chart.curved();
  auto* roles = reinterpret_cast<std::uint8_t*>(topology.roles.data());
  exec.for_each("hanging nodes", table.count, [=] PLANISH_HD(Index i) {
    const Index node = cells.node_at(table.sides[i].corner);
    const Vector3 p = table.sides[i].from;
    const auto hang_on = [&](const OpenSide& side) {
      const Index from = cells.node_at(side.corner);
      const Index to = cells.wedge(side.corner).next;
      if (from == node || to == node || !side.touches(p)) return;
      atomic_store(roles + node, Role::fixed);
      atomic_store(roles + from, Role::fixed);
      atomic_store(roles + to, Role::fixed);
    };
    for (double size = sizes.least; size <= sizes.most; size *= 2) {
      if ((sizes.used & BoxSizes::bit_of(size)) == 0) continue;
      // The middle of a side that the node touches is under half a box away, so in one of four, or of eight on a
      // surface. Where there are too many sides to try, the node stays.
      for (int k = 0; k < (curved ? 8 : 4); ++k) {
        const Vector3 way{(k & 2) - 1.0, 2 * (k & 1) - 1.0, !curved ? 0.0 : k < 4 ? -1.0 : 1.0};
        const Vector3 near = p + (size / 2) * way;
        if (!table.for_each_in(box_key(near, size), hang_on)) atomic_store(roles + node, Role::fixed);
      }
    }
  });
}

}  // namespace planish::detail
