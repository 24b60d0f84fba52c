// Every tuned number of the schedule, with its reason.
#pragma once

namespace planish::detail {

namespace promises {

/// The guarantees: the share of its least angle that a mesh keeps, and the most that its mean may fall.
inline constexpr double angle_share = 0.95;
inline constexpr double mean_loss = 0.005;
/// A move keeps this share, since single precision finds the angle of the flattest cell that it serves to a thousandth.
inline constexpr double guarded_angle_share = 0.955;
/// The gap from the greatest angle to 180 degrees keeps this share, which is all but rounding, so that runs do not add
/// up.
inline constexpr double guarded_gap_share = 0.995;
/// Angles up to this one are always allowed: three quads at a node need it.
inline constexpr double harmless_angle = 120;

}  // namespace promises

namespace rounds {

/// A round is half as long as its stage has been so far, within these bounds. A survey costs about a sweep, so shorter
/// rounds would spend much on surveys, and longer ones would run far past convergence.
inline constexpr int fewest_sweeps = 6;
inline constexpr int most_sweeps = 100;
/// The best over-relaxation for a change that spans n cells is about 2 - 2 / n. A stage takes n to start at the span of
/// noise, and to grow with its sweeps; beyond the greatest factor, noise is hardly damped any more.
inline constexpr double first_span = 3.5;
inline constexpr double span_per_sweep = 0.2;
inline constexpr double greatest_relaxation = 1.92;
/// A round's gain is projected over as many sweeps as the stage has made, up to this many, lest slow drift keep a long
/// stage going for ever.
inline constexpr int longest_horizon = 200;
/// With more than this share of the nodes awake, keeping their flags costs more than it saves.
inline constexpr double dense_share = 0.8;
/// What a survey and a stride count for in the work done, in sweeps over all free nodes.
inline constexpr double survey_work = 0.5;
inline constexpr double stride_work = 4;
/// A node sleeps if it would gain less than this share of the tolerance: a thousand such steps would still not count.
inline constexpr double sleep_share = 1e-3;
/// No stage knows its length, so with each sweep the progress estimate keeps this share of its gap to the stage's goal.
inline constexpr double progress_gap_kept = 0.97;

}  // namespace rounds

namespace rounding {

/// Single precision finds a quality to about 1e-6, which the margin covers. It serves the nodes that have no cell worse
/// than twice the floor, and takes none below the floor, where that error would be a thousandth of the quality.
inline constexpr double float_floor = 1e-3;
inline constexpr float float_margin = 2e-6F;
/// In double precision: some tens of roundings; what a point loses on its way back from a projection or a tilt; and, as
/// a share of the worst quality, what a stretched tensor loses to cancellation.
inline constexpr double double_margin = 1e-14;
inline constexpr double output_margin = 1e-9;
inline constexpr double metric_margin_share = 1e-7;
/// Floats that are rounded only at the end, in a tilted plane or at the middles of edges, cost a cell about this share
/// of its quality if it is a ten-thousandth of its distance from the origin.
inline constexpr double float_output_share = 1e-3;
/// A mesh whose worst cell is this near to 1 is ideal but for the rounding of its coordinates, and is left alone.
inline constexpr double ideal_gap = 1e-9;

}  // namespace rounding

namespace orthogonalising {

struct Phase {
  float knee;
  double enough;  ///< it ends at this mean |cos|, if no edge is over ten times that
  double progress_goal;
};
/// At first right angles count most, which spreads a shear evenly. Then the circle takes over, and last the sizes of
/// its misses, which gather what is left in a few edges and leave the others exact.
inline constexpr Phase phases[] = {{0.5F, 0.02, 0.5}, {0.05F, 0.002, 0.8}, {0.01F, 0.001, 1}};
inline constexpr double worst_per_mean = 10;
/// The first phase is only for a grid whose mean |cos| is over this. It would disturb one that is nearly orthogonal.
inline constexpr double sheared_mean = 0.05;
/// Gauss-Newton steps overshoot more than Newton's.
inline constexpr float greatest_relaxation = 1.85F;
/// With the usual tolerance, a phase ends when it gains under 5% of the mean |cos| plus this one, which is half of what
/// solvers ask of each edge; and a node sleeps when it could mend a |cos| of about a thousandth.
inline constexpr double gain_share = 0.02;
inline constexpr double good_mean = 0.01;
inline constexpr float sleep_factor = 30;
/// A sheared grid takes sweeps in proportion to its width. In node visits of a phase, at the usual tolerance.
inline constexpr double work_per_node = 30;
inline constexpr double least_work = 4e6;
/// The node of a watched cell takes about so many times as long.
inline constexpr double watched_cost = 15;
/// Of the sweeps that are left, for what comes after a phase.
inline constexpr double kept_share = 0.25;
/// An edge beyond its limit is pulled back harder than its cells pull, and then ever harder.
inline constexpr float first_edge_weight = 100;
inline constexpr float edge_weight_growth = 2;
inline constexpr int mending_rounds = 20;

}  // namespace orthogonalising

namespace untangling {

/// How one phase of untangling moves nodes.
struct Manner {
  float relaxation;
  float evenness;
  bool tangled_only;
  bool edges_only = false;
};

/// A curved cell whose corners are sound needs only its edges bent. That passes the fault on to the next cell of a
/// layer, one in each round, so the count of inverted cells may stay the same for as many rounds as a layer has rows.
inline constexpr Manner bending{.relaxation = 1.3F, .evenness = 0, .tangled_only = true, .edges_only = true};
inline constexpr double bending_softening = 0.1;
inline constexpr int bending_patience = 40;
/// The tangle may be one of corners, so under a cap, bending leaves those most of the sweeps.
inline constexpr double bending_share = 0.25;
/// Most tangles are local, and give way when only their own nodes move, with no momentum and little evening out.
inline constexpr Manner local{.relaxation = 1, .evenness = 0.01F, .tangled_only = true};
/// The others need room, which momentum and even areas fetch from further off.
inline constexpr Manner wide{.relaxation = 1.9F, .evenness = 1, .tangled_only = false};

/// Softenings are shares of the mean area round a node. Each phase starts soft enough for a node to pass through an
/// edge; the local one halves that each round, until inverted cells are as good as hard.
inline constexpr double first_softening = 0.3;
inline constexpr double last_local_softening = 0.01;
inline constexpr int local_sweeps = 4;  ///< enough for a few neighbouring nodes to answer each other
/// Waking spreads a little with each sweep, so rounds of growing length disturb ever wider surroundings.
inline constexpr double widening_softening = 0.1;
inline constexpr int first_widening_sweeps = 2;
inline constexpr int last_widening_sweeps = 9;
/// At last all may move. The softening decays slowly while nodes have far to go, and then quickly down to the share of
/// the mean area that a cell in a thin gap may have.
inline constexpr int global_sweeps = 20;
inline constexpr double slow_decay = 0.9;
inline constexpr double slow_softening = 3e-3;
inline constexpr double quick_decay = 0.5;
inline constexpr double least_softening = 1e-8;
/// In a thin layer, the last few cells can jam against fixed nodes. Softening them again frees most, first with more
/// weight on even areas than on shape. A tangle with no solution ends in some 2,400 sweeps.
inline constexpr Manner retries[] = {{.relaxation = wide.relaxation, .evenness = 10, .tangled_only = false}, wide};
/// Far above that of relaxing: a node need only be out of the way, not at its best.
inline constexpr float least_gain = 1e-5F;

/// Evening out afterwards concerns patches a few cells wide, which want little momentum, and settle in this many sweeps
/// to the default tolerance.
inline constexpr float evening_relaxation = 1.3F;
inline constexpr int evening_sweeps = 20;
inline constexpr float evening_least_gain = 1e-6F;

inline constexpr double progress_goal = 0.2;

}  // namespace untangling

namespace relaxing {

/// Most nodes reach their denoised place at once. Those that a guard stops get this many tries.
inline constexpr int denoising_sweeps = 4;
/// Under friction changes stay local, and more momentum would only carry nodes past where they should stop.
inline constexpr float local_relaxation = 1.5F;
/// Of the sweeps that are left, relaxing takes at most this many fifths if lifting is to follow.
inline constexpr int fifths_before_lifting = 3;

inline constexpr double progress_goal_before_lifting = 0.5;

}  // namespace relaxing

namespace travelling {

/// On a smaller mesh, sweeps with momentum get as far in about the same time.
inline constexpr int fewest_nodes = 20'000;
/// Clusters cannot follow a front until sweeps have drawn it in. In calls of 10 and of 60 sweeps, strides took half as
/// long again, and cut the error no more than that time in sweeps does.
inline constexpr int fewest_sweeps_at_fronts = 100;
/// The sweeps after a stride only repair the cells at the seams between clusters, which wants little momentum.
inline constexpr int sweeps_between = 4;
inline constexpr float relaxation = 1.4F;
/// Less than an eighth of a stride is not worth its cost.
inline constexpr int most_halvings = 3;
/// Nodes with a cell within this factor of the floor stay, as ground for the others. The factor grows whenever a stride
/// would still take a cell below the floor.
inline constexpr float first_room = 1.05F;
inline constexpr float room_growth = 1.2F;
/// Each stride gains about half of what the last did, so what is left after the last is about this share of the
/// tolerance too. Under the least tolerance, gains are the noise of the clusters.
inline constexpr double tolerance_share = 0.5;
inline constexpr double least_tolerance = 1e-6;
/// Nodes have travelled far if strides raised the mean by this share. Evening out noise gives them a third of it.
inline constexpr double far_gain = 0.01;
/// While lifting, a stride must raise the worst cell by this factor, or sweeps do as well.
inline constexpr double least_lift = 1.01;

}  // namespace travelling

namespace lifting {

/// Under a tighter cap than this, lifting would not get one whole round, and every sweep is better spent on the mean.
inline constexpr int fewest_sweeps = 16;

/// Where the model is kept, lifting ends at cells that no solver minds: a triangle with angles of 38 to 95 degrees, or
/// a quad with one of 40. Going further moves many nodes for one cell, and raised the error of solves on quads.
inline constexpr double good_triangle = 0.84;
inline constexpr double good_quad = 0.65;

/// The steep term's power is 2^squarings. A high power at once would stall, since it sees only a node's very worst
/// cell.
struct Power {
  int squarings;
  double progress_goal;
};
inline constexpr Power powers[] = {{4, 0.7}, {6, 0.85}, {8, 1}};
/// The lowest power pulls on all cells, and so at the grading. Where that is kept, lifting starts with this one.
inline constexpr int first_local_power = 1;

/// The level is set so that the worst cell pulls on its nodes this many times harder than an ordinary one.
inline constexpr double pull = 30;
/// It follows the worst cell up, and wakes nodes anew, only when that changes the pull by more than this factor.
inline constexpr double pull_step = 1.5;
/// Pulls are kept between these two, so that no power overflows or underflows a float.
inline constexpr double greatest_pull = 1000;
inline constexpr double least_pull = 1e-12;

/// The work allowed, in node visits: twice what relaxing took, which says how far changes have to travel, and more for
/// a mesh too small for that to show. A tolerance below the one that these were tuned at raises it in proportion.
inline constexpr double work_factor = 2;
inline constexpr double base_work = 4e6;
inline constexpr double tuned_tolerance = 1e-3;
/// Where nodes have travelled far, only strides can lift a large mesh, so the phase that takes them gets most of the
/// work. The base lets sweeps finish the job on a mesh of up to about 100,000 nodes.
inline constexpr double far_work_factor = 0.6;
inline constexpr double far_base_work = 4e7;
inline constexpr double striding_share = 0.6;

/// The very worst cells may be unable to improve. The next worst are those beyond this share of the cells, plus a
/// patch's worth, but within a tenth of a small mesh.
inline constexpr double stuck_share = 0.002;
inline constexpr double stuck_cells = 8;
inline constexpr double greatest_stuck_share = 0.1;
/// Lifting starts from the next worst while they are this many times better: more than a lifted tail is wide.
inline constexpr double apart = 1.03;

/// How much of the mean quality may be traded for the worst cell, when the trade can be held to that.
inline constexpr double mean_allowance = 0.002;
/// The level is given back in this many steps, each of which gains about this share of what the last did.
inline constexpr int give_back_steps = 3;
inline constexpr double give_back_decay = 0.7;
/// Just enough to hold the level while all other nodes go for the mean.
inline constexpr double give_back_pull = 5;
/// The mean is what those steps are for, so its gain counts this many times against the tolerance.
inline constexpr double give_back_gain_weight = 2;

}  // namespace lifting

namespace easing {

/// The sweeps for each tolerance by which the worst cell is under the mean. By default that is 20 for a cell that is
/// stretched by 1.5 more than most, and 500 after untangling.
inline constexpr double sweeps_per_tolerance = 0.5;
/// The step shrinks to nothing over this many last sweeps, so that one more shows no kink in a node's path.
inline constexpr double fading_sweeps = 16;
/// More momentum gained little, and its overshoot made paths less smooth.
inline constexpr double relaxation = 1.7;
/// The power 16: a lower one left the worst cell a tenth worse, and a higher one has its steps halved, which are jumps.
inline constexpr int squarings = 4;
/// The level follows the worst cell every so many sweeps, up to this share of the mean, where no solver minds a cell.
inline constexpr int level_sweeps = 10;
inline constexpr double good_likeness = 0.96;

}  // namespace easing

namespace mending {

/// Rings of neighbours are added in steps of 1, 3 and this many. What they cannot mend is no local fault.
inline constexpr int most_rings = 7;
/// A step is taken back unless it leaves fewer poor cells, or raises the worst by this factor.
inline constexpr double least_lift = 1.01;

}  // namespace mending

namespace flipping {

/// Rounds of so many passes of flips, and then so many sweeps.
struct Rounds {
  int most, passes, sweeps;
};
/// A flip for valence leaves its nodes far out of place, so few are made before they move.
inline constexpr Rounds for_valence{8, 3, 8};
inline constexpr Rounds for_quality{4, 4, 6};
/// As in relaxing's first round: the nodes have a cell or two to go.
inline constexpr float relaxation = 1.4F;
/// The rounds end with one that makes under this share of their flips.
inline constexpr double last_share = 0.02;
/// A flip for valence must leave this share of the worse cell's quality, which the moves then win back.
inline constexpr double least_share = 0.3;
/// Each aim opens flips for the other. Meshes far from their metric gain for up to this many cycles of both.
inline constexpr int most_cycles = 6;
inline constexpr double least_cycle_gain = 1e-3;
/// Lifting opens flips for quality too. They are smoothed after if they raise the worst cell, or the mean by this much.
inline constexpr int last_rounds = 3;
inline constexpr double least_last_gain = 1e-4;
/// Each attempt that ends worse bars one more ring round its poor cells. After these, only quality is aimed at.
inline constexpr int valence_attempts = 3;
/// Flips for quality end by themselves. A fan of n slivers takes about n passes, and this bounds their time.
inline constexpr int most_passes = 200;

}  // namespace flipping

namespace trying {

/// Lifting leaves the cells that hold each other down within this share of the worst.
inline constexpr double first_window = 0.003;
/// If none of their edges can flip, the window grows so, up to cells that do not limit the worst.
inline constexpr double widening = 3;
inline constexpr double widest_window = 0.2;
/// Lower than for valence, since a trial that fails is taken back.
inline constexpr double least_share = 0.2;
/// Flips for quality follow a trial at cells up to this factor better, which lifting has pulled down meanwhile.
inline constexpr double follower_window = 1.02;
/// More than lifting alone would gain by going on.
inline constexpr double least_rise = 1.002;
/// In a row. Twice as many raised the worst cell by a thousandth, for a third more sweeps.
inline constexpr int most_failures = 12;
/// What one trial's lifting may take: visits for each free node of the mesh, and about this many sweeps.
inline constexpr double lifting_work = 10;
inline constexpr int sweeps = 200;
/// The visits of all trials, as lifting's base. A mesh of over 400,000 free nodes cannot afford one.
inline constexpr double work = lifting::base_work;

}  // namespace trying

namespace regrading {

/// The promise: the factor that the local cell size stays within, at 99% of the nodes.
inline constexpr double greatest_change = 1.2;
/// Pressure builds up from a little less, so that the promise is passed and not only approached.
inline constexpr double aim = 1.15;
/// The pressure added in a round for each unit of the logarithm's excess: about twice the stiffness of a node's cells.
inline constexpr double gain = 16;
/// What resists for so many rounds is a cell that needs the room.
inline constexpr int most_rounds = 30;

}  // namespace regrading

}  // namespace planish::detail
