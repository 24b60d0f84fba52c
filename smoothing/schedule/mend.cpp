#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {

void mend(Run& run, StageNotes& notes) {
  const double level = run.options().only_below;
  run.spare_cells_above(level);
  run.focus(Focus::nothing);
  Index poor = run.engine().widen_focus(level, 0);
  for (int rings = 0; poor > 0 && run.left() > 0; rings = 2 * rings + 1) {
    const double worst = run.now().worst_valid;
    run.engine().checkpoint();
    improve(run, notes);
    if (!run.keeps_mean()) win_back_mean(run, notes);
    const Index still_poor = run.engine().widen_focus(level, 2 * rings + 1);
    if (rings > 0 && still_poor >= poor && run.now().worst_valid < mending::least_lift * worst) return run.roll_back();
    if (rings >= mending::most_rings) return;
    poor = still_poor;
  }
}

}  // namespace planish::detail
