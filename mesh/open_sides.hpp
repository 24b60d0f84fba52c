// The sides that have no twin, and a way to find those that lie near a point.
#pragma once

#include <bit>
#include <cmath>

#include "mesh/caller_points.hpp"

namespace planish::detail {

/// The side that leaves a corner anticlockwise, where no cell lies across it.
struct OpenSide {
  /// A gap of this share of a cell's thickness is rounding, even that of a file with six digits.
  static constexpr double touching = 1e-3;

  Vector3 from, to;
  double reach;  ///< what comes this near touches it
  Index corner;

  [[nodiscard]] PLANISH_INLINE Vector3 middle() const { return from + 0.5 * (to - from); }
  [[nodiscard]] PLANISH_INLINE bool touches(const Vector3& p) const {
    const Vector3 edge = to - from;
    const double along = lesser(greater(dot(p - from, edge) / dot(edge, edge), 0.0), 1.0);
    return length(p - from - along * edge) <= reach;
  }
  /// Whether another has both ends where this one has.
  [[nodiscard]] PLANISH_INLINE bool doubles(const OpenSide& other) const {
    const double gap = lesser(reach, other.reach);
    return length(from - other.to) <= gap && length(to - other.from) <= gap;
  }
  /// The least power of two that is well above its length. The odd factor keeps round lengths, and so their rounding,
  /// away from the steps.
  [[nodiscard]] PLANISH_INLINE double box_size() const { return 2 * power_below(1.1317 * length(to - from)); }
};

/// Names the box of a grid that holds a point. The odd shift keeps round coordinates off the grid's lines.
PLANISH_INLINE std::uint32_t box_key(const Vector3& p, double size) {
  constexpr double shift = 0.3719;
  const std::uint32_t layer = digest(bits_of(::floor(p.z / size + shift)) + digest(bits_of(size)));
  const std::uint32_t row = digest(bits_of(::floor(p.y / size + shift)) + layer);
  return digest(bits_of(::floor(p.x / size + shift)) + row);
}

/// Each side is filed in the box of its own size that holds its middle.
struct OpenSideTable {
  /// Only a pile of cells puts more sides in a box, and comparing them all would take quadratic time.
  static constexpr Index most_in_box = 256;

  const OpenSide* sides;
  const std::uint32_t* keys;  ///< in rising order
  Index count;
  const Index* starts;  ///< of the keys with each value of their leading bits, of which there are about as many as keys
  int trailing_bits;

  /// Visits the sides in a box, and perhaps a few others. Returns false, with none visited, if there are too many.
  template <class Visit>
  [[nodiscard]] PLANISH_INLINE bool for_each_in(std::uint32_t key, Visit visit) const {
    const Index first = first_not_below(keys, starts[key >> trailing_bits], starts[(key >> trailing_bits) + 1], key);
    if (count - first > most_in_box && keys[first + most_in_box] == key) return false;
    for (Index i = first; i < count && keys[i] == key; ++i) visit(sides[i]);
    return true;
  }
};

/// The memory behind an OpenSideTable.
template <class Exec>
struct OpenSides {
  Buffer<Exec, OpenSide> sides;
  Buffer<Exec, std::uint32_t> keys;
  Buffer<Exec, Index> starts{};

  [[nodiscard]] int trailing_bits() const { return 32 - static_cast<int>(std::bit_width(keys.size())); }
  [[nodiscard]] OpenSideTable table() const {
    return {sides.data(), keys.data(), static_cast<Index>(sides.size()), starts.data(), trailing_bits()};
  }
};

/// The corner at `node` of the cell that comes to it from `previous`, or `none`.
PLANISH_INLINE Index corner_after(const CellTable& cells, const Fans& fans, Index previous, Index node) {
  Index found = none;
  fans.for_each_corner(node, [&](Index corner) { found = cells.wedge(corner).previous == previous ? corner : found; });
  return found;
}

PLANISH_INLINE bool is_open(const CellTable& cells, const Fans& fans, Index corner) {
  return corner_after(cells, fans, cells.wedge(corner).next, cells.node_at(corner)) == none;
}

/// Unless boundaries slide, this needs a coloured topology, and reads only its fixed nodes.
template <class Exec>
Buffer<Exec, Index> open_corners(Exec& exec, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  if (topology.slides()) {
    const Role* roles = topology.roles.data();
    return exec.filter("open corners", cells.corner_range(), [=] PLANISH_HD(Index corner) {
      return cells.has_corner(corner) && roles[cells.node_at(corner)] != Role::free && is_open(cells, fans, corner)
                 ? corner
                 : none;
    });
  }
  const Slot first = exec.read(fans.begin + topology.free_nodes());
  const Index* corners = fans.corners + first;
  return exec.filter("open corners", topology.corners.size() - first,
                     [=] PLANISH_HD(Index i) { return is_open(cells, fans, corners[i]) ? corners[i] : none; });
}

PLANISH_INLINE OpenSide open_side(const CellTable& cells, const CallerPoints& points, Index corner) {
  const Wedge wedge = cells.wedge(corner);
  const Vector3 from = points(cells.node_at(corner));
  const Vector3 to = points(wedge.next);
  const double size = length(to - from);
  const double thickness = size > 0 ? length(cross(to - from, points(wedge.previous) - from)) / size : 0.0;
  return {from, to, OpenSide::touching * lesser(size, thickness), corner};
}

template <class Exec>
OpenSides<Exec> find_open_sides(Exec& exec, const Topology<Exec>& topology, const CallerPoints& points) {
  const CellTable cells = topology.cells();
  auto corners = open_corners(exec, topology);
  OpenSides<Exec> open{exec.template allocate<OpenSide>(corners.size()),
                       exec.template allocate<std::uint32_t>(corners.size())};
  if (corners.size() == 0) return open;
  const Index* corner = corners.data();
  std::uint32_t* key = open.keys.data();
  exec.for_each("side keys", corners.size(), [=] PLANISH_HD(Index i) {
    const OpenSide side = open_side(cells, points, corner[i]);
    key[i] = box_key(side.middle(), side.box_size());
  });
  exec.sort(open.keys, corners, 32);
  corner = corners.data();
  OpenSide* side = open.sides.data();
  exec.for_each("open sides", corners.size(),
                [=] PLANISH_HD(Index i) { side[i] = open_side(cells, points, corner[i]); });
  const int shift = open.trailing_bits();
  const std::uint32_t groups = (~0U >> shift) + 1;
  open.starts = exec.template allocate<Index>(std::size_t{groups} + 1);
  Index* start = open.starts.data();
  const OpenSideTable table = open.table();
  exec.for_each("key starts", corners.size() + 1, [=] PLANISH_HD(Index i) {
    const std::uint32_t last = i < table.count ? table.keys[i] >> shift : groups;
    for (std::uint32_t group = i > 0 ? (table.keys[i - 1] >> shift) + 1 : 0; group <= last; ++group) start[group] = i;
  });
  return open;
}

}  // namespace planish::detail
