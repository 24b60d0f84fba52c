// The stages of a call that sweep. schedule.cpp has their order.
#pragma once

#include "smoothing/schedule/parameters.hpp"
#include "smoothing/schedule/run.hpp"

namespace planish::detail {

/// What one stage leaves for a later one.
struct StageNotes {
  bool untangled = false;
  bool denoised = false;
  bool travelled_far = false;  ///< strides gained much, so lifting may have far to go too
  bool will_lift = false;
  bool flipping = false;  ///< the checkpoint is the mesh without flips, and must stay so
  double best_mean = 0;   ///< the best mean quality that relaxing saw
};

/// Removes inverted cells. If some remain, ends with the fewest that it saw.
void untangle(Run& run, StageNotes& notes);

/// Cells that have only just become valid must not be taken for the mesh's design: evens out those that changed.
void even_out(Run& run, StageNotes& notes);

/// Takes predicted cells nearer to their resting selves, the most distorted first, by a result that changes
/// continuously with the walls.
void ease(Run& run, StageNotes& notes);

/// Takes the noise out of the cells that are kept.
void denoise(Run& run, StageNotes& notes);

/// If nodes are free to go far, takes strides on coarse levels for as long as they raise the mean, but leaves so many
/// sweeps. A part of relaxing.
void travel(Run& run, StageNotes& notes, int kept_back);

/// Whether the call is one of many that follow a front. It then takes no stride, and relaxes for all of its sweeps: on
/// a fine mesh, each gains too little of the mean for the stopping rule.
bool is_short_step(const Run& run);

/// Takes a stride by a lifting pass, if that raises the worst cell enough to pay. Returns whether it did.
bool stride_for_worst(Run& run, const Pass& pass);

/// Repeats the method's move until the mean gains no more.
void relax(Run& run, StageNotes& notes);

/// Raises the worst cells, for as small a loss of the best mean as it can.
void lift(Run& run, StageNotes& notes);

/// Lifts only round the cells under this quality, with so much work.
void lift_locally(Run& run, double from, double work);

/// Whether a cell is left that is not good enough.
bool wants_lifting(const Run& run);

/// Denoises, relaxes and lifts, as far as each is called for.
void improve(Run& run, StageNotes& notes);

/// Goes back to where the mean was last kept, and on from there by moves that cannot lower it.
void win_back_mean(Run& run, StageNotes& notes);

/// Improves the cells under Options::only_below, and then ever more rings round them, for as long as that helps.
void mend(Run& run, StageNotes& notes);

/// Makes cells cyclic, until the edges' mean |cos| gains no more.
void orthogonalise(Run& run, StageNotes& notes);

/// Whether `regrade` applies.
bool keeps_grading(const Run& run, const StageNotes& notes);

/// What a round of flips with this aim must keep to.
FlipRule flip_rule(const Run& run, FlipAim aim, int passes = flipping::most_passes);

/// Flips edges of the worst cells by lot and lifts, and takes back what did not help. Returns whether anything did.
bool try_flips(Run& run, double least_mean);

/// Flips edges of a mesh that is as good as moves make it, and smooths again. If that ends worse, goes back.
void flip_and_improve(Run& run, StageNotes& notes);

/// Takes back the change of the local cell size where it is too great.
void regrade(Run& run, StageNotes& notes);

}  // namespace planish::detail
