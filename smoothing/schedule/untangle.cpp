#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

/// Makes rounds, and remembers the positions with the fewest inverted cells.
class Untangler {
 public:
  explicit Untangler(Run& run) : run_(run), fewest_(run.now().inverted) {}

  [[nodiscard]] bool done() const { return run_.now().mendable == 0 || run_.left() == 0; }

  void round(const untangling::Manner& manner, double softening, int sweeps) {
    run_.engine().wake(Wake::also_below, 0);
    run_.round({.objective = run_.target().follows_walls() ? Objective::reference : Objective::untangle,
                .relaxation = manner.relaxation,
                .least_gain = untangling::least_gain,
                .untangling = {static_cast<float>(softening), manner.evenness, manner.tangled_only, manner.edges_only}},
               sweeps);
    at_best_ = run_.now().inverted < fewest_;
    if (!at_best_) return;
    fewest_ = run_.now().inverted;
    if (run_.now().mendable > 0) run_.engine().checkpoint();
  }

  /// Makes rounds from the first softening down to the least. Until that is small, each keeps `early_decay` of it.
  void anneal(const untangling::Manner& manner, double early_decay) {
    using namespace untangling;
    for (double softening = first_softening; softening > least_softening && !done();
         softening *= softening > slow_softening ? early_decay : quick_decay) {
      round(manner, softening, global_sweeps);
    }
  }

  void bend_edges() {
    using namespace untangling;
    const auto kept_back = static_cast<int>((1 - bending_share) * run_.left());
    const auto can_bend = [&] { return run_.left() > kept_back && run_.engine().counts().bends > 0; };
    for (int idle = 0; idle < bending_patience && !done() && can_bend(); idle = at_best_ ? 0 : idle + 1)
      round(bending, bending_softening, local_sweeps);
  }

  void finish() {
    if (run_.left() == 0 && run_.now().mendable > 0) run_.cut_short();
    if (!at_best_) run_.engine().roll_back();
    run_.look_afresh();
  }

 private:
  Run& run_;
  Index fewest_;
  bool at_best_ = true;
};

}  // namespace

void untangle(Run& run, StageNotes& notes) {
  using namespace untangling;
  Untangler untangler(run);
  run.head_for(progress_goal);
  untangler.bend_edges();
  for (double softening = first_softening; softening > last_local_softening && !untangler.done(); softening /= 2) {
    untangler.round(local, softening, local_sweeps);
  }
  for (int sweeps = first_widening_sweeps; sweeps <= last_widening_sweeps && !untangler.done(); ++sweeps) {
    run.wake_only_below(0);
    untangler.round(wide, widening_softening, sweeps);
  }
  untangler.anneal(wide, slow_decay);
  for (const Manner& manner : retries) {
    if (untangler.done()) break;
    run.wake_only_below(0);
    untangler.anneal(manner, quick_decay);
  }
  untangler.finish();
  notes.untangled = true;
}

void even_out(Run& run, StageNotes& /*notes*/) {
  run.focus(Focus::moved);
  run.wake_all();
  run.round({.in_double = {.margin = static_cast<float>(rounding::double_margin)},
             .relaxation = untangling::evening_relaxation,
             .least_gain = untangling::evening_least_gain},
            untangling::evening_sweeps);
  run.focus(Focus::all);
}

}  // namespace planish::detail
