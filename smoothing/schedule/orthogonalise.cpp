#include <algorithm>
#include <utility>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// Leaves only the nodes at such edges awake. Returns whether there are any.
bool wake_only_at(Run& run, Edges which) {
  run.wake_only_below(-infinity);
  const bool found = run.engine().wake_at_edges(which);
  run.look();
  return found;
}

/// Returns false if its work ran out.
bool make_cyclic(Run& run, Pass pass, const orthogonalising::Phase& phase) {
  using namespace orthogonalising;
  EdgeSurvey edges = run.engine().survey_edges();
  if ((&phase == phases && edges.mean_cosine < sheared_mean) || !wake_only_at(run, Edges::skewed)) return true;
  const double cost = 1 + watched_cost * static_cast<double>(edges.watched_cells) / run.counts().cells;
  const Budget budget{.sweeps = run.left() - static_cast<int>(run.left() * kept_share),
                      .work = run.for_tolerance((work_per_node * run.counts().free_nodes + least_work) / cost)};
  const double enough = phase.enough / run.for_tolerance(1);
  run.head_for(phase.progress_goal);
  return run.converge(budget, [&](const RoundPlan& plan) {
    pass.relaxation = std::min(plan.relaxation, greatest_relaxation);
    run.round(pass, plan.sweeps);
    const double was = std::exchange(edges, run.engine().survey_edges()).mean_cosine;
    if (run.now().awake == 0 || (edges.mean_cosine < enough && edges.worst_tangent < worst_per_mean * enough))
      return 0.0;
    return gain_share * (was - edges.mean_cosine) / (edges.mean_cosine + good_mean);
  });
}

}  // namespace

void orthogonalise(Run& run, StageNotes& /*notes*/) {
  using namespace orthogonalising;
  Pass pass = run.pass();
  pass.least_gain *= sleep_factor;
  pass.orthogonalising.edge_weight = first_edge_weight;
  for (const Phase& phase : phases) {
    pass.orthogonalising.knee = phase.knee;
    if (make_cyclic(run, pass, phase)) continue;
    // A later phase would make what is left cyclic by a zigzag, which no later run could take out.
    run.cut_short(Stop::work_limit);
    break;
  }
  pass.orthogonalising.mends = true;
  for (int round = 0; round < mending_rounds && run.left() > 0 && wake_only_at(run, Edges::beyond_limits); ++round) {
    run.round(pass, rounds::fewest_sweeps);
    pass.orthogonalising.edge_weight *= edge_weight_growth;
  }
}

}  // namespace planish::detail
