#include "smoothing/schedule/schedule.hpp"

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {
namespace {

struct Stage {
  bool (*wanted)(const Run& run, const StageNotes& notes);
  void (*carry_out)(Run& run, StageNotes& notes);
};

bool always(const Run& /*run*/, const StageNotes& /*notes*/) { return true; }
bool tangled(const Run& run, const StageNotes& /*notes*/) { return run.now().mendable > 0 && run.left() > 0; }
bool target_from_mesh(const Run& run, const StageNotes& /*notes*/) { return run.target().from_mesh && run.left() > 0; }
bool target_from_untangled(const Run& run, const StageNotes& notes) {
  return notes.untangled && target_from_mesh(run, notes);
}
bool room_to_lift(const Run& run, const StageNotes& notes) {
  return notes.will_lift && run.now().worst < 1 - run.options().tolerance;
}
bool runs_to_cap(const Run& run, const StageNotes& /*notes*/) { return run.options().tolerance == 0; }

void guard_worst(Run& run, StageNotes& /*notes*/) { run.guard_worst(); }
void settle_target(Run& run, StageNotes& /*notes*/) { run.engine().tell_target(TargetEvent::settled); }
void use_up_sweeps(Run& run, StageNotes& /*notes*/) { run.use_up_sweeps(); }

// clang-format off
constexpr Stage stages[] = {
    {tangled,               untangle},
    {target_from_untangled, even_out},
    {always,                guard_worst},
    {target_from_mesh,      settle_target},
    {always,                relax},
    {room_to_lift,          lift},
    {runs_to_cap,           use_up_sweeps},
};
// clang-format on

}  // namespace

void run_schedule(Run& run) {
  const bool ideal = run.now().worst > 1 - rounding::ideal_gap && run.options().tolerance > 0;
  if (run.counts().free_nodes == 0 || ideal) return;
  StageNotes notes;
  for (const Stage& stage : stages) {
    if (stage.wanted(run, notes)) stage.carry_out(run, notes);
  }
}

}  // namespace planish::detail
