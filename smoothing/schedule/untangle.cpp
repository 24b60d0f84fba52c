

#include "smoothing/schedule/phases.hpp"

namespace planish::detail {

namespace {

class Untangler {
 public:
  explicit Untangler(Run& run) : run_(run), fewest_(run.now().inverted) {}

  [[nodiscard]] bool done() const { return run_.now().mendable == 0 || run_.left() == 0; }

  void round(double softening, int sweeps, bool tangled_only) {
    run_.engine().wake_below(0);
    run_.round({.kernel = Kernel::shape_double,
                .relaxation = tangled_only ? 1.0F : 1.9F,
                .least_gain = 1e-5F,
                .softening = static_cast<float>(softening),
                .evenness = tangled_only ? 0.01F : 1.0F,
                .tangled_only = tangled_only},
               sweeps);
    at_best_ = run_.now().inverted < fewest_;
    if (!at_best_) return;
    fewest_ = run_.now().inverted;
    if (run_.now().mendable > 0) run_.engine().keep();
  }

  void finish() {
    if (run_.left() == 0 && run_.now().mendable > 0) run_.cut_short();
    if (!at_best_) run_.engine().revert();
    run_.engine().resample_metric();
    run_.look();
  }

 private:
  Run& run_;
  Index fewest_;
  bool at_best_ = true;
};

}  // namespace

void untangle(Run& run) {
  Untangler untangler(run);
  run.head_for(0.2);
  // Most tangles are local, and give way when only their own nodes move.

  for (double softening = 0.3; softening > 0.01 && !untangler.done(); softening /= 2)
    untangler.round(softening, 4, true);
  // The others need room. Waking spreads a little with each sweep, so longer rounds disturb wider surroundings.
  for (int sweeps = 2; sweeps < 10 && !untangler.done(); ++sweeps) {
    run.wake_only_below(0);
    untangler.round(0.1, sweeps, false);
  }
  // The softening falls whenever a round brings no progress, and in any case after the first hundred.
  double softening = 0.3;
  for (int round = 0; softening > 3e-3 && !untangler.done(); ++round) {
    const Index before = run.now().inverted;
    untangler.round(softening, 20, false);
    if (run.now().inverted >= before || round > 100) softening *= 0.9;
  }
  untangler.finish();
  if (run.measure() != Measure::reference || run.left() == 0) return;
  // Cells that have only just become valid must not be taken for the mesh's design: even out those that changed.
  run.engine().hold_unmoved();
  run.wake_all();
  run.round({.kernel = Kernel::shape_double, .margin = 1e-14F, .relaxation = 1.3F, .least_gain = 1e-6F}, 20);
}

}  // namespace planish::detail
