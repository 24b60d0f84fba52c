// What a sweep is asked to do.
#pragma once

#include <cmath>
#include <limits>

#include "mesh/portable.hpp"
#include "planish/smooth.hpp"

namespace planish::detail {

/// What a node minimises. Each has a file in objectives/, but for `denoise`, which is only a step.
enum class Objective { shape, metric, cell_target, untangle, denoise, reference, shadow, orthogonal };
enum class Precision { float32, float64 };

/// Each cell adds (level / q)^p / (p level) to the energy, with p = 2^squarings.
struct Lift {
  static constexpr int most_squarings = 8;

  bool on = false;    ///< apart from `squarings`, so that a GPU kernel can make it a constant
  int squarings = 0;  ///< even, from 2
  float level = 0;
  float quad_level = std::numeric_limits<float>::infinity();  ///< takes its place for quads, if it is lower
  float headroom = 0;  ///< if not 0, a node lowers `level` to this multiple of its worst q, lest a power overflow
  float cutoff = 0;    ///< level / q counts as no less than this, so that no power underflows

  /// The ratio of two qualities whose pulls differ by this factor. Square roots round alike everywhere; pow does not.
  static double ratio(int squarings, double factor) {
    for (int i = 0; i < squarings; ++i) factor = std::sqrt(factor);
    return factor;
  }
};

/// For Objective::untangle, and for Objective::reference while it untangles.
struct Untangling {
  float softening = 0;        ///< as a share of the mean area round the node, or of a cell's at rest
  float evenness = 0;         ///< the weight of a term that evens out the areas round the node
  bool tangled_only = false;  ///< move only the nodes of inverted cells
  bool edges_only = false;    ///< move no corner, but only bend the edges of second-order cells
};

/// For Objective::orthogonal.
struct Orthogonalising {
  float knee = 0;         ///< the miss of the circle up to which its square counts, and beyond which its size does
  float edge_weight = 0;  ///< of a watched edge that is near its limit
  bool mends = false;     ///< only the nodes of watched cells move, and all edges of their cells count as watched
};

/// For the objectives in the shape measure and in cell targets.
struct Guards {
  float triangle_cotangent = 0;  ///< of the least angle allowed
  float quad_cotangent = 0;
  float least_cotangent = 0;                                     ///< of the greatest angle allowed
  float surely_within = std::numeric_limits<float>::infinity();  ///< no cell with a 1 / q up to this has such an angle
  bool keep_mean = false;                                        ///< a move must raise the sum of its cells' quality
};

struct Limits {
  double floor = 0;  ///< no move takes a cell below this quality, or lowers one that is below it
  float margin = 0;  ///< covers the rounding of a quality
};

struct Pass {
  Objective objective = Objective::shape;
  Precision precision = Precision::float64;  ///< the least; some nodes always need double
  Method method = Method::optimize;
  bool sparse = false;  ///< visit only the nodes that are awake; otherwise all, leaving the flags alone

  bool probes = false;  ///< move nothing, but write WorkingView::springs; for Method::optimize
  float room = 0;       ///< a probe gives no spring to a node with a cell within this factor of the floor

  Limits in_double{}, in_float{};
  float relaxation = 1;
  float least_gain = 0;  ///< a node whose step would gain less than this share of its energy falls asleep
  float friction = 0;    ///< so does one whose energy falls by less than this over the length of its shortest edge
  Guards guards{};
  Lift lift{};
  Untangling untangling{};
  Orthogonalising orthogonalising{};

  [[nodiscard]] constexpr PLANISH_INLINE bool untangles() const { return untangling.softening > 0; }
};

}  // namespace planish::detail
