#include <algorithm>
#include <utility>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

using namespace orthogonalising;

/// Leaves awake only the nodes that the action wakes.
EdgeSurvey wake_by(Run& run, EdgeAction action) {
  run.wake_only_below(-infinity);
  const EdgeSurvey edges = run.engine().survey_edges(action);
  run.look();
  return edges;
}

void make_cyclic(Run& run, Pass pass, const Budget& budget) {
  EdgeSurvey edges = wake_by(run, EdgeAction::wake_skewed);
  if (edges.cells == 0) return;
  if (pass.orthogonalising.knee > 0.02) {
    travel_to_orthogonal(run, pass, run.left() - budget.sweeps);
    edges = run.engine().survey_edges(EdgeAction::nothing);
  }
  const bool ended = run.converge(budget, [&](const RoundPlan& plan) {
    pass.relaxation = std::min(plan.relaxation, greatest_relaxation);
    run.round(pass, plan.sweeps);
    const double was = std::exchange(edges, run.engine().survey_edges(EdgeAction::nothing)).mean_cosine;
    return run.now().awake == 0 ? 0.0 : gain_share * (was - edges.mean_cosine) / (edges.mean_cosine + good_mean);
  });
  if (!ended) run.cut_short(Stop::work_limit);
}

}  // namespace

void orthogonalise(Run& run, StageNotes& /*notes*/) {
  Pass pass = run.pass();
  pass.least_gain *= sleep_factor;
  pass.orthogonalising.edge_weight = first_edge_weight;
  const double work =
      (work_per_node * run.counts().free_nodes + least_work) * Options{}.tolerance / run.options().tolerance;
  for (const Phase& phase : phases) {
    run.head_for(phase.progress_goal);
    pass.orthogonalising.knee = phase.knee;
    make_cyclic(run, pass,
                {.sweeps = run.left() - static_cast<int>(run.left() * kept_share), .work = phase.work_share * work});
  }
  for (int round = 0; round < mending_rounds && run.left() > 0; ++round) {
    if (wake_by(run, EdgeAction::watch_beyond).cells == 0) return;
    run.round(pass, rounds::fewest_sweeps);
    pass.orthogonalising.edge_weight *= edge_weight_growth;
  }
}

}  // namespace planish::detail
