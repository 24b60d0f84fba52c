// What a sweep is asked to do, and the table of the compiled kernels that can do it.
#pragma once

#include <iterator>
#include <limits>

#include "mesh/portable.hpp"
#include "planish/smooth.hpp"

namespace planish::detail {

/// What a node minimises. Each has a file in objectives/, but for `denoise`, which is only a step.
enum class Objective { shape, metric, cell_target, untangle, denoise };
enum class Precision { float32, float64 };
/// A simple node has a closed fan of triangles, one link a slot, and nothing that holds it or limits where it goes.
enum class NodeKind { simple, general };

struct Kernel {
  Objective objective;
  Precision precision;
  NodeKind nodes;
};

/// Each row is compiled for each method, and each instruction set. The first that fits is taken.
inline constexpr Kernel kernels[] = {
    {Objective::shape, Precision::float32, NodeKind::simple},
    {Objective::shape, Precision::float32, NodeKind::general},
    {Objective::shape, Precision::float64, NodeKind::general},
    {Objective::metric, Precision::float32, NodeKind::simple},
    {Objective::metric, Precision::float64, NodeKind::general},
    {Objective::cell_target, Precision::float64, NodeKind::general},
    {Objective::untangle, Precision::float64, NodeKind::general},
    {Objective::denoise, Precision::float64, NodeKind::general},
};
inline constexpr int kernel_count = static_cast<int>(std::size(kernels));

/// A row of `kernels`, or `none`. A general kernel takes simple nodes too.
constexpr int find_kernel(Objective objective, Precision precision, NodeKind nodes) {
  for (int row = 0; row < kernel_count; ++row) {
    const Kernel& kernel = kernels[row];
    const bool takes_nodes = kernel.nodes == nodes || kernel.nodes == NodeKind::general;
    if (kernel.objective == objective && kernel.precision == precision && takes_nodes) return row;
  }
  return none;
}

/// Nodes of one colour, and the row of `kernels` that moves them.
struct NodeRange {
  Index begin, end;
  int kernel;
};

/// Each cell adds (level / q)^p / (p level) to the energy, with p = 2^squarings.
struct Lift {
  static constexpr int most_squarings = 8;

  bool on = false;    ///< apart from `squarings`, so that a GPU kernel can make it a constant
  int squarings = 0;  ///< even, from 2
  float level = 0;
  float quad_level = std::numeric_limits<float>::infinity();  ///< takes its place for quads, if it is lower
  float headroom = 0;  ///< if not 0, a node lowers `level` to this multiple of its worst q, lest a power overflow
  float cutoff = 0;    ///< level / q counts as no less than this, so that no power underflows
};

/// For Objective::untangle.
struct Untangling {
  float softening = 0;        ///< as a share of the mean area round the node
  float evenness = 0;         ///< the weight of a term that evens out the areas round the node
  bool tangled_only = false;  ///< move only the nodes of inverted cells
};

/// For the objectives in the shape measure and in cell targets.
struct Guards {
  float triangle_cotangent = 0;  ///< of the least angle allowed
  float quad_cotangent = 0;
  float least_cotangent = 0;                                     ///< of the greatest angle allowed
  float surely_within = std::numeric_limits<float>::infinity();  ///< no cell with a 1 / q up to this has such an angle
  bool keep_mean = false;                                        ///< a move must raise the sum of its cells' quality
};

struct Pass {
  Objective objective = Objective::shape;
  Precision precision = Precision::float64;
  Method method = Method::optimize;
  bool sparse = false;  ///< visit only the nodes that are awake; otherwise all, leaving the flags alone

  double floor = 0;  ///< no move takes a cell below this quality, or lowers one that is below it
  float margin = 0;  ///< covers the rounding of a quality
  float relaxation = 1;
  float least_gain = 0;  ///< a node whose step would gain less than this share of its energy falls asleep
  float friction = 0;    ///< so does one whose energy falls by less than this over the length of its shortest edge
  Guards guards{};
  Lift lift{};
  Untangling untangling{};
};

}  // namespace planish::detail
