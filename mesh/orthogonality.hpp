// How far each inner edge is from crossing the link between its cells' circumcentres at a right angle.
#pragma once

#include "mesh/circumcentre.hpp"
#include "mesh/sides.hpp"

namespace planish::detail {

/// D-Flow FM's manual takes an edge for orthogonal up to this |cos|.
inline constexpr double orthogonal_cosine = 0.02;

/// A cell's corners in its own plane, from its first.
class FlatCell {
 public:
  PLANISH_INLINE FlatCell(const CellTable& cells, const Positions& positions, const Index* twins, Index cell)
      : sides(cells.size(cell)),
        nodes_(cells[cell]),
        twins_(twins + cells.corner(cell, 0)),
        positions_(positions),
        turn_(cells.is_reversed(cell) ? -1 : 1) {
    if (positions.curved()) axes = Axes::round(unit(cells.normal(cell, positions)));
  }

  const int sides;
  Axes axes;

  /// Up to k = `sides`, which is the first again.
  [[nodiscard]] PLANISH_INLINE Index node(int k) const { return nodes_[k < sides ? k : 0]; }
  PLANISH_INLINE Point operator()(int k) const {
    if (positions_.curved()) return axes.flat(positions_.way(nodes_[0], node(k)));
    return positions_.points[node(k)] - positions_.points[nodes_[0]];
  }
  [[nodiscard]] PLANISH_INLINE Index twin(int k) const { return twins_[k]; }

  template <class T, class Corner>
  [[nodiscard]] PLANISH_INLINE Circumcentre<T> centre(const Corner& corner) const {
    return {sides, corner, [&](int k) { return twins_[k] != none; }};
  }

  /// Where a point is from the middle of side k: x along it, anticlockwise, and y into the cell. In lengths of the
  /// side.
  template <class T, class Corner>
  [[nodiscard]] PLANISH_INLINE Vec2<T> seen_from_side(const Corner& corner, int k, const Vec2<T>& p) const {
    const Vec2<T> edge = corner(k + 1) - corner(k);
    const Vec2<T> way = p - mad(T(0.5), edge, corner(k));
    return scaled(inverse(dot(edge, edge)), turn_) * Vec2<T>{dot(edge, way), cross(edge, way)};
  }

 private:
  const Index* nodes_;
  const Index* twins_;
  Positions positions_;
  double turn_;
};

/// From one circumcentre to the other, in lengths of the edge between them.
struct FlowLink {
  /// Two right triangles share their centre, so rounding alone would give their link a direction.
  static constexpr double shortest = 1e-6;

  double along, across;

  /// From the centres as their own sides see them.
  PLANISH_INLINE FlowLink(const Point& one, const Point& other)
      : along(one.x + other.x), across(greater(one.y + other.y, 0.0) + shortest) {}

  /// Of its angle from the edge's normal. An edge with no length gives 0.
  [[nodiscard]] PLANISH_INLINE double tangent() const { return finite(along) ? magnitude(along) / across : 0; }
};

PLANISH_INLINE double cosine_for(double tangent) { return tangent / root(1 + tangent * tangent); }

/// Each cell's centre, as each of its sides sees it.
struct CentreTable {
  CellTable cells;
  const Index* twins = nullptr;
  Point* centres = nullptr;  ///< by side

  PLANISH_OUTLINED void update(Index cell, const Positions& positions) const {
    const FlatCell flat(cells, positions, twins, cell);
    const Point centre = flat.centre<double>(flat).within(flat.sides, flat);
    for (int k = 0; k < flat.sides; ++k) centres[cells.corner(cell, k)] = flat.seen_from_side(flat, k, centre);
  }

  /// Of a side that has a twin.
  [[nodiscard]] PLANISH_INLINE FlowLink link(Index side) const { return {centres[side], centres[twins[side]]}; }
};

struct Orthogonality {
  Least<double> minus_worst{0};  ///< the tangent
  FixedSum cosines;
  std::int64_t edges = 0, skewed = 0;

  PLANISH_INLINE void merge(const Orthogonality& other) {
    minus_worst.merge(other.minus_worst);
    cosines.merge(other.cosines);
    edges += other.edges;
    skewed += other.skewed;
  }
  [[nodiscard]] double worst_tangent() const { return magnitude(minus_worst.value); }
  [[nodiscard]] double mean() const { return edges > 0 ? cosines.value() / static_cast<double>(edges) : 0; }
};

template <class Exec>
void update_centres(Exec& exec, const CentreTable& table, const Positions& positions) {
  exec.for_each("circumcentres", table.cells.count, [=] PLANISH_HD(Index cell) { table.update(cell, positions); });
}

template <class Exec>
Orthogonality measure_orthogonality(Exec& exec, const CentreTable& table) {
  return exec.reduce(
      "orthogonality", table.cells.count, Orthogonality{}, [=] PLANISH_HD(Index cell, Orthogonality & found) {
        table.cells.for_each_side(cell, [&](Index side) {
          if (table.twins[side] < side) return;
          const double tangent = table.link(side).tangent();
          const double cosine = cosine_for(tangent);
          found.merge(
              {.minus_worst = {-tangent}, .cosines = {}, .edges = 1, .skewed = cosine > orthogonal_cosine ? 1 : 0});
          found.cosines.add(cosine);
        });
      });
}

}  // namespace planish::detail
