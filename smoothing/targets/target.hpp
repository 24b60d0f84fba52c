// A target says what each cell should be. It is data, which an objective reads and a source fills.
#pragma once

#include "mesh/orthogonality.hpp"
#include "mesh/quality.hpp"
#include "smoothing/move/pass.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

template <class Exec>
struct Workspace;

/// What a corner with the edges a and b, anticlockwise, should be.
template <class T>
struct CornerTarget {
  T aspect;  ///< the length of a, over the height of b above it
  T shear;   ///< how far b reaches along a, as a share of a

  /// The part of b that should stand upright on a.
  [[nodiscard]] PLANISH_INLINE Vec2<T> rise(const Vec2<T>& a, const Vec2<T>& b) const { return b - shear * a; }
  /// Of the map from the wanted corner to this one.
  [[nodiscard]] PLANISH_INLINE MeanRatio<T> mean_ratio(const Vec2<T>& a, const Vec2<T>& b) const {
    const Vec2<T> upright = rise(a, b);
    return corner_mean_ratio(cross(a, b), inverse(aspect) * dot(a, a), aspect * dot(upright, upright));
  }
};

template <class T>
PLANISH_INLINE CornerTarget<T> corner_like(const Vec2<T>& a, const Vec2<T>& b) {
  return {dot(a, a) / cross(a, b), dot(a, b) / dot(a, a)};
}
PLANISH_INLINE CornerTarget<double> ideal_corner(int sides) { return corner_like(Point{1, 0}, regular_corner(sides)); }

/// Against a cell's place at rest, its size counts this much and its shape the rest. A cell that doubles its area is
/// then as far off as one that doubles its stretch.
inline constexpr double size_weight = 0.5;

/// A corner as it is at rest.
template <class T>
struct RestingCorner {
  CornerTarget<T> shape;
  T area;  ///< the cross product of its edges

  PLANISH_INLINE RestingCorner(const Vec2<T>& a, const Vec2<T>& b) : shape(corner_like(a, b)), area(cross(a, b)) {}

  /// 1 for a rigid motion. Its inverse is the weighted mean of the inverse mean ratio and of (J + 1 / J) / 2, where J
  /// is the growth in area (Garanzha, 2000).
  [[nodiscard]] PLANISH_INLINE MeanRatio<T> likeness(const Vec2<T>& a, const Vec2<T>& b) const {
    MeanRatio<T> q = shape.mean_ratio(a, b);
    q.lengths2 = T(1 - size_weight) * q.lengths2 + T(size_weight) * (q.cross * q.cross * inverse(area) + area);
    return q;
  }
};

/// What a FlowLink may end with.
struct LinkLimit {
  double tangent;  ///< at most
  double across;   ///< at least: a link of no length would pass for orthogonal, and is of no use to a solver

  [[nodiscard]] PLANISH_INLINE bool admits(const FlowLink& link) const {
    return !(link.tangent() > tangent || link.across < across);
  }
};

/// What the edges are held to under Target::orthogonal.
struct EdgeLimits {
  CentreTable table{};                ///< as it was when the sweep began
  const LinkLimit* limits = nullptr;  ///< by side
  std::uint8_t* watched = nullptr;    ///< flags cells; the moves themselves keep the limit of an edge between two

  [[nodiscard]] PLANISH_INLINE bool watches(const WorkingView& mesh, Index node) const {
    bool found = false;
    mesh.fans.for_each_corner(node, [&](Index corner) { found = found || watched[mesh.cells.cell_of(corner)] != 0; });
    return found;
  }
};

struct Evidence;

/// Nodes are numbered as in the input mesh, and cells as in the working mesh. With all of it null, cells should be
/// equilateral or square.
struct TargetData {
  const Tensor* metric = nullptr;  ///< for Objective::metric: at the input's nodes, and linear between them

  std::uint8_t* kept_cells = nullptr;       ///< flags the cells that should not be ideal, but as they were built
  Index stretched_cells = 0;                ///< how many of those are not nearly square
  const Evidence* evidence = nullptr;       ///< on which they were judged
  const Point* places = nullptr;            ///< for Objective::denoise: where each node would be without its noise
  CornerTarget<double>* corners = nullptr;  ///< for Objective::cell_target: what each corner should be
  const Slot* rows =
      nullptr;  ///< each cell's row of `corners`. Ordinary triangles share one, and all other ordinary cells another

  const Point* rest = nullptr;  ///< for Objective::reference: each node's place at rest

  Positions anchors{};  ///< for Objective::orthogonal: each node's place at first
  EdgeLimits edges{};

  /// Whether cells are judged by another measure than the reported one.
  [[nodiscard]] PLANISH_INLINE bool has_cell_targets() const {
    return corners != nullptr || rest != nullptr || (metric != nullptr && kept_cells != nullptr);
  }
  [[nodiscard]] PLANISH_INLINE CornerTarget<double>& corner(const CellTable& cells, Index cell, int place) const {
    return corners[cells.corner(static_cast<Index>(rows[cell]), place)];
  }

  /// How many of a node's cells are kept.
  [[nodiscard]] PLANISH_INLINE int kept_at(const WorkingView& mesh, Index node) const {
    int kept = 0;
    mesh.fans.for_each_corner(node, [&](Index corner) { kept += kept_cells[mesh.cells.cell_of(corner)]; });
    return kept;
  }
};

/// What the schedule needs to know of a target.
struct TargetTraits {
  Target name;
  Objective objective;      ///< unless the source gives cells targets of their own
  float friction = 0;       ///< see Pass::friction
  bool has_fronts = false;  ///< it changes much within a few cells

  /// Whether it keeps the mesh's grading and its least angles.
  [[nodiscard]] constexpr bool keeps_model() const { return friction > 0; }
  [[nodiscard]] constexpr bool orthogonal() const { return name == Target::orthogonal; }
  /// Whether a predictor has put most nodes where they should be.
  [[nodiscard]] constexpr bool follows_walls() const { return name == Target::reference; }
};

enum class TargetEvent {
  loaded,     ///< the working mesh is the input, and has not been measured yet
  measured,   ///< it still is, and the report has its figures
  starting,   ///< the schedule is about to run, from wherever the source now puts the nodes
  untangled,  ///< nodes have moved with no regard for the target
  settled,    ///< the mesh is as valid as it will get
  denoised,   ///< nodes are as near to their `places` as they will get
  smoothed,   ///< the working mesh is the result
};

/// The base of a source of targets, which adds `static constexpr TargetTraits traits` and answers the events that
/// concern it. Its arrays go in the workspace's arena.
struct TargetSource {
  template <class Exec>
  static void loaded(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void measured(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void starting(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void untangled(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void settled(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void denoised(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void smoothed(Workspace<Exec>& /*workspace*/) {}
};

}  // namespace planish::detail
