#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

bool can_travel(const Run& run) {
  const Options& options = run.options();
  if (is_short_step(run) || run.counts().curved) return false;
  return options.method == Method::optimize && !run.target().keeps_model() && !run.counts().tethered &&
         options.only_below == 0 && run.counts().free_nodes >= travelling::fewest_nodes;
}

bool is_safe(const Survey& was, const Survey& now, const Pass& pass) {
  return now.inverted == was.inverted &&
         now.worst_valid >= std::min(was.worst_valid, pass.in_double.floor + pass.in_double.margin);
}

/// Goes all the way, or half of it, and so on, until `accepts` is content. Returns false if the nodes had to stay.
template <class Accepts>
bool stride(Run& run, const Pass& pass, const Accepts& accepts) {
  bool taken = false;
  run.stride(pass, [&](const Engine::Take& take) {
    for (int halvings = 0; halvings <= travelling::most_halvings && !taken; ++halvings) {
      taken = accepts(take(1.0 / (1 << halvings)));
    }
    if (!taken) take(0);
  });
  return taken;
}

}  // namespace

bool is_short_step(const Run& run) {
  return run.target().has_fronts && run.options().sweeps < travelling::fewest_sweeps_at_fronts;
}

void travel(Run& run, StageNotes& notes, int kept_back) {
  if (!can_travel(run) || run.left() - kept_back < 2 * travelling::sweeps_between) return;
  Pass pass = run.pass();
  pass.relaxation = travelling::relaxation;
  pass.room = travelling::first_room;
  run.round(pass, travelling::sweeps_between);
  const double least_gain =
      travelling::tolerance_share * std::max(run.options().tolerance, travelling::least_tolerance);
  double total = 0;
  for (double gain = infinity; gain >= least_gain && run.left() - kept_back >= travelling::sweeps_between;) {
    const Survey was = run.now();
    const bool taken = stride(run, pass, [&](const Survey& now) {
      const bool safe = is_safe(was, now, pass);
      if (!safe) pass.room *= travelling::room_growth;
      return safe && now.total.value() > was.total.value();
    });
    if (!taken) break;
    gain = run.now().total.value() / was.total.value() - 1;
    total += gain;
    run.wake_all();
    run.round(pass, travelling::sweeps_between);
  }
  notes.travelled_far = total > travelling::far_gain;
}

void travel_to_orthogonal(Run& run, Pass pass, int kept_back) {
  if (!can_travel(run)) return;
  const auto mean_cosine = [&] { return run.engine().survey_edges(EdgeAction::nothing).mean_cosine; };
  pass.relaxation = travelling::relaxation;
  for (double gain = 1;
       gain >= orthogonalising::least_stride_gain && run.left() - kept_back >= travelling::sweeps_between;) {
    run.round(pass, travelling::sweeps_between);
    const Survey was = run.now();
    const double before = mean_cosine();
    if (before < orthogonalising::good_mean) return;
    gain = 0;
    stride(run, pass, [&](const Survey& now) {
      gain = is_safe(was, now, pass) ? 1 - mean_cosine() / before : 0;
      if (getenv("V")) printf("stride %g %g safe %d\n", before, gain, is_safe(was, now, pass));
      return gain > 0;
    });
    if (gain > 0) run.wake_all();
  }
}

bool stride_for_worst(Run& run, const Pass& pass) {
  const Survey was = run.now();
  const bool taken = stride(run, pass, [&](const Survey& now) {
    if (pass.guards.keep_mean && now.total.value() < was.total.value()) return false;
    return is_safe(was, now, pass) && now.worst_valid > travelling::least_lift * was.worst_valid;
  });
  if (taken) run.wake_all();
  return taken;
}

}  // namespace planish::detail
