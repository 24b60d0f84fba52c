// The boundary between the schedule, which decides, and a back end, which holds the mesh and does the work.
#pragma once

#include <functional>

#include "mesh/survey.hpp"
#include "smoothing/flip/rule.hpp"
#include "smoothing/move/pass.hpp"
#include "smoothing/targets/target.hpp"

namespace planish::detail {

/// What the points lose between the moves and the caller, which the moves must leave room for.
enum class OutputRounding { nothing, doubles, floats };

/// Of the whole mesh.
struct MeshCounts {
  Index cells = 0;       ///< but for those that are left out
  Index free_nodes = 0;  ///< of second-order cells, the corners
  int colors = 0;
  Index free_middles = 0;
  Index bends = 0;      ///< those of them that sweeps now move by themselves; the others follow their corners
  bool curved = false;  ///< it is a curved surface
  OutputRounding rounding = OutputRounding::nothing;
  bool tethered = false;  ///< nodes must stay near their places in the input
};

enum class Wake {
  all,
  only_below,  ///< the nodes of the cells whose quality is the level or less; the others fall asleep
  also_below,  ///< the same nodes; the others stay as they are
};

/// The nodes that may move.
enum class Focus {
  all,
  nothing,
  moved,  ///< those that are no longer where the input has them
};

enum class Edges {
  skewed,         ///< not quite orthogonal
  beyond_limits,  ///< the cells of those that are found are watched from then on
};

struct EdgeSurvey {
  double mean_cosine, worst_tangent;
  std::int64_t watched_cells;
};

struct SizeLimit {
  double factor;  ///< on the input's size, at all but a few nodes
  double aim;     ///< the factor beyond which pressure builds up
  double gain;
};

/// A loaded mesh. Its members may be called in any order.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual MeshCounts counts() const = 0;
  /// Qualities are against each cell's own target, here and below.
  virtual Survey survey() = 0;
  /// The quality below which this share of the cells lie, counting those with no free node as ideal.
  virtual double quality_at(double share) = 0;

  /// These two are for Target::orthogonal. The second also wakes the nodes of the cells that have such an edge, and
  /// returns whether there is one.
  virtual EdgeSurvey survey_edges() = 0;
  virtual bool wake_at_edges(Edges which) = 0;

  virtual void wake(Wake which, double level) = 0;
  virtual void focus(Focus which) = 0;
  /// Adds the nodes of the cells under `level`, and so many rings round them. Returns how many such cells have a free
  /// node.
  virtual Index widen_focus(double level, int rings) = 0;
  virtual void sweep(const Pass& pass, int sweeps) = 0;

  /// Finds where all nodes should go at once to lower the pass's energy, and calls `judge` with a function that puts
  /// them a share of that way and surveys them, or only counts the inverted cells if that inverts more. They stay
  /// where it last put them. `salt` varies the clusters.
  using Take = std::function<Survey(double share)>;
  virtual void stride(const Pass& pass, int salt, const std::function<void(const Take&)>& judge) = 0;

  /// Remembers the positions and the cells, or goes back to them; at first they are the origins and the input's. A
  /// metric does not go back with them.
  virtual void checkpoint() = 0;
  virtual void roll_back() = 0;

  /// Returns false if the local cell size is within the limit. If not, raises the pressure against its change, which
  /// later sweeps feel, and wakes the nodes under pressure.
  virtual bool press_sizes(const SizeLimit& limit) = 0;

  virtual void tell_target(TargetEvent event) = 0;

  /// Flips edges by the rule, and wakes their nodes. Returns how many.
  virtual Index flip(const FlipRule& rule) = 0;
  /// From now on, no flip for valence changes the nodes of the cells under `level`, or so many rings round them.
  virtual void bar_flips(double level, int rings) = 0;
};

}  // namespace planish::detail
