// What a sweep works on (Scene) and what it is asked to do (Pass).
#pragma once

#include "mesh/locate.hpp"
#include "mesh/topology.hpp"
#include "planish/smooth.hpp"

namespace planish::detail {

/// What a cell is compared with under Target::input.
struct Reference {
  Tensor metric;  ///< of determinant 1; a cell that is ideal in it has the shape that it was built with
  double area;
};

/// Pointers into the executor's memory, indexed by node unless they say otherwise. Those not in use are null.
struct Scene {
  Point* points = nullptr;
  std::uint8_t* awake = nullptr;  ///< set while a node or a neighbour of it is still moving
  Fans fans;
  Background input;
  bool single_precision = false;

  Tensor* tensors = nullptr;
  const Tensor* input_tensors = nullptr;
  Index* homes = nullptr;  ///< an input triangle that holds the node, or is near it

  const double* reach = nullptr;  ///< how far the node may go from its input position

  const Role* roles = nullptr;
  const Rail* rails = nullptr;
  double* arcs = nullptr;     ///< how far the node has slid; positive towards its rail's second end
  double rail_tolerance = 0;  ///< how far sliding may take the outline from the input's

  const Reference* references = nullptr;  ///< by cell
  const Point* anchors = nullptr;
  const std::uint8_t* held = nullptr;
};

enum class Measure { shape, metric, reference };

/// The compiled variants of the node move. `Plain` leaves out quads, constraints and untangling.
template <class Number, Measure M, bool Plain>
struct Variant {
  using Scalar = Number;
  static constexpr Measure measure = M;
  static constexpr bool plain = Plain;
  static constexpr int channels = M == Measure::metric ? 5 : 2;  ///< numbers kept for each neighbour
  static constexpr int width = Plain ? 1 : 2;                    ///< neighbours kept for each cell

  /// The scratch numbers that a node needs to keep `cells` of its cells, and to pass the others through.
  static constexpr PLANISH_INLINE int scratch_size(int cells) { return (cells * width + 1) * channels; }
};

enum class Kernel { shape_plain, shape_float, shape_double, metric_plain, metric_double, reference };

template <class Run>
void with_variant(Kernel kernel, Run run) {
  switch (kernel) {
    case Kernel::shape_plain:
      return run(Variant<float, Measure::shape, true>{});
    case Kernel::shape_float:
      return run(Variant<float, Measure::shape, false>{});
    case Kernel::shape_double:
      return run(Variant<double, Measure::shape, false>{});
    case Kernel::metric_plain:
      return run(Variant<float, Measure::metric, true>{});
    case Kernel::metric_double:
      return run(Variant<double, Measure::metric, false>{});
    case Kernel::reference:
      return run(Variant<double, Measure::reference, false>{});
  }
}

/// Each cell adds (level / q)^p / (p level) to the energy, with p = 2^squarings.
struct Lift {
  int squarings = 0;  ///< even; 0 for no such term
  float level = 0;
  float headroom = 0;  ///< if not 0, a node lowers `level` to this multiple of its worst q, lest a power overflow
  float cutoff = 0;    ///< level / q counts as no less than this, so that no power underflows
};

struct Pass {
  Kernel kernel = Kernel::shape_double;
  Method method = Method::optimize;
  bool sparse = false;  ///< visit only the nodes that are awake; otherwise all, leaving the flags alone

  double floor = 0;  ///< no move takes a cell below this quality, or lowers one that is below it
  float margin = 0;  ///< covers the rounding of a quality
  float relaxation = 1;
  float least_gain = 0;  ///< a node whose step would gain less than this share of its energy falls asleep
  Lift lift{};

  float softening = 0;  ///< positive while untangling: the floor is off and inverted cells have a finite energy
  float evenness = 0;   ///< while untangling, the weight of a term that evens out the areas around a node
  bool tangled_only = false;
};

}  // namespace planish::detail
