// The stages of a call that sweep. schedule.cpp has their order.
#pragma once

#include "smoothing/schedule/run.hpp"

namespace planish::detail {

/// What one stage leaves for a later one.
struct StageNotes {
  bool untangled = false;
  bool will_lift = false;
  double best_mean = 0;  ///< the best mean quality that relaxing saw
};

/// Removes inverted cells. If some remain, ends with the fewest that it saw.
void untangle(Run& run, StageNotes& notes);

/// Cells that have only just become valid must not be taken for the mesh's design: evens out those that changed.
void even_out(Run& run, StageNotes& notes);

/// Repeats the method's move until the mean gains no more.
void relax(Run& run, StageNotes& notes);

/// Raises the worst cells, for as small a loss of the best mean as it can.
void lift(Run& run, StageNotes& notes);

}  // namespace planish::detail
