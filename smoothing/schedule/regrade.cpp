#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/stages.hpp"

namespace planish::detail {

void regrade(Run& run, StageNotes& /*notes*/) {
  using namespace regrading;
  for (int round = 0; round < most_rounds && run.left() > 0; ++round) {
    if (!run.engine().press_sizes({greatest_change, aim, gain})) return;
    run.round_like_last(rounds::fewest_sweeps);
    if (run.left() == 0) run.cut_short();
  }
}

}  // namespace planish::detail
