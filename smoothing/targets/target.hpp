// A target says what each cell should be. It is data, which an objective reads and a source fills.
#pragma once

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

PLANISH_INLINE CornerTarget<double> corner_like(const Point& a, const Point& b) {
  return {dot(a, a) / cross(a, b), dot(a, b) / dot(a, a)};
}
PLANISH_INLINE CornerTarget<double> ideal_corner(int sides) {
  return corner_like({1, 0}, sides == 3 ? Point{0.5, root3 / 2} : Point{0, 1});
}

struct Evidence;

/// Nodes are numbered as in the input mesh, and cells as in the working mesh. With all of it null, cells should be
/// equilateral or square.
struct TargetData {
  const Tensor* metric = nullptr;  ///< for Objective::metric: at the input's nodes, and linear between them

  const std::uint8_t* kept_cells = nullptr;  ///< flags the cells that should not be ideal, but as they were built
  Index stretched_cells = 0;                 ///< how many of those are not nearly square
  const Evidence* evidence = nullptr;        ///< on which they were judged
  const Point* places = nullptr;             ///< for Objective::denoise: where each node would be without its noise
  CornerTarget<double>* corners = nullptr;   ///< for Objective::cell_target: what each corner should be
  const Slot* rows = nullptr;  ///< each cell's row of `corners`. Ordinary triangles share one, and so do ordinary quads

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
  Objective objective;  ///< unless the source gives cells targets of their own
  float friction = 0;   ///< see Pass::friction

  /// Whether it keeps the mesh's grading and its least angles.
  [[nodiscard]] constexpr bool keeps_model() const { return friction > 0; }
};

enum class TargetEvent {
  loaded,     ///< the working mesh is the input, and has not been measured yet
  measured,   ///< it still is, and the report has its figures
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
  static void untangled(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void settled(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void denoised(Workspace<Exec>& /*workspace*/) {}
  template <class Exec>
  static void smoothed(Workspace<Exec>& /*workspace*/) {}
};

}  // namespace planish::detail
