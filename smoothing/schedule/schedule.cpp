#include "smoothing/schedule/schedule.hpp"

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

struct Stage {
  bool (*wanted)(const Run& run, const StageNotes& notes);
  void (*carry_out)(Run& run, StageNotes& notes);
};

bool tangled(const Run& run, const StageNotes& /*notes*/) { return run.now().mendable > 0 && run.left() > 0; }
bool target_from_untangled(const Run& run, const StageNotes& notes) {
  return notes.untangled && (run.target().objective == Objective::cell_target || run.target().orthogonal()) &&
         run.left() > 0;
}
bool follows_walls(const Run& run, const StageNotes& /*notes*/) { return run.target().follows_walls(); }
bool own_target(const Run& run, const StageNotes& notes) { return !follows_walls(run, notes); }
bool poor_cells_only(const Run& run, const StageNotes& /*notes*/) {
  return run.options().only_below > 0 && !run.target().orthogonal();
}
bool orthogonal(const Run& run, const StageNotes& /*notes*/) { return run.target().orthogonal(); }
bool whole_mesh(const Run& run, const StageNotes& notes) {
  return !poor_cells_only(run, notes) && !follows_walls(run, notes) && !orthogonal(run, notes);
}
bool flips(const Run& run, const StageNotes& /*notes*/) { return run.options().flip && !run.cancelled(); }
bool runs_to_cap(const Run& run, const StageNotes& /*notes*/) {
  return run.options().tolerance == 0 && !run.target().orthogonal();
}
bool mean_lost(const Run& run, const StageNotes& /*notes*/) { return !run.keeps_mean(); }

void settle(Run& run, StageNotes& /*notes*/) { run.settle(); }
void use_up_sweeps(Run& run, StageNotes& /*notes*/) { run.use_up_sweeps(); }

// clang-format off
constexpr Stage stages[] = {
    {tangled,               untangle},
    {target_from_untangled, even_out},
    {follows_walls,         ease},
    {own_target,            settle},
    {whole_mesh,            improve},
    {poor_cells_only,       mend},
    {orthogonal,            orthogonalise},
    {mean_lost,             win_back_mean},
    {keeps_grading,         regrade},
    {flips,                 flip_and_improve},
    {runs_to_cap,           use_up_sweeps},
    {mean_lost,             win_back_mean},
};
// clang-format on

}  // namespace

bool keeps_grading(const Run& run, const StageNotes& notes) {
  return run.target().keeps_model() && !notes.untangled && run.options().method == Method::optimize &&
         whole_mesh(run, notes);
}

void improve(Run& run, StageNotes& notes) {
  if (run.target().objective == Objective::cell_target && !notes.denoised && run.left() > 0) denoise(run, notes);
  relax(run, notes);
  if (!notes.will_lift || !wants_lifting(run)) return;
  if (run.options().only_below == 0 && !notes.flipping) run.checkpoint_mean();
  lift(run, notes);
}

void win_back_mean(Run& run, StageNotes& notes) {
  run.roll_back();
  run.guard_mean();
  improve(run, notes);
}

void run_schedule(Run& run) {
  const bool ideal =
      run.now().worst > 1 - rounding::ideal_gap && (run.options().tolerance > 0 || run.target().follows_walls());
  StageNotes notes;
  if (run.counts().free_nodes + run.counts().free_middles == 0 || ideal) {
    if (!flips(run, notes)) return;
    run.settle();
    return flip_and_improve(run, notes);
  }
  for (const Stage& stage : stages) {
    if (stage.wanted(run, notes)) stage.carry_out(run, notes);
  }
}

}  // namespace planish::detail
