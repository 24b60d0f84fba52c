// Finds the shifts at which a network's springs balance its forces, by multigrid on clusters.
#pragma once

#include <iterator>
#include <utility>
#include <vector>

#include "smoothing/coarse/clusters.hpp"

namespace planish::detail {

namespace cycle {

/// The usual damping of Jacobi's method in the plane. Undamped, it would keep a chequered error for ever.
inline constexpr float damping = 0.8F;
/// Steps on a level before and after its correction. Those after smooth out the jumps between clusters, and on the
/// mesh itself a jump that is left would distort cells.
inline constexpr int steps_before = 1;
inline constexpr int cluster_steps_after = 2;
inline constexpr int mesh_steps_after = 4;
/// Every so many levels, one is corrected twice. With no such level, long waves hardly converge; with all, a GPU would
/// spend its time launching the kernels of tiny ones.
inline constexpr std::size_t doubling_period = 2;
/// A level this small is the last, and gets this many steps.
inline constexpr Index coarsest_clusters = 100;
inline constexpr int coarsest_steps = 4;

}  // namespace cycle

/// The force on a node that the springs leave over, and their stiffness.
struct Imbalance {
  Shift force;
  float stiffness;
};

/// With no `shifts`, all are zero.
template <class Network>
PLANISH_INLINE Imbalance imbalance_of(const Network& network, const Shift* shifts, Index node) {
  Imbalance left{network.force(node), 0};
  const Shift own = shifts != nullptr ? shifts[node] : Shift{0, 0};
  network.for_each_spring(node, [&](Index other, float stiffness) {
    const Shift way = (other != none && shifts != nullptr ? shifts[other] : Shift{0, 0}) - own;
    left = {left.force + stiffness * way, left.stiffness + stiffness};
  });
  return left;
}

/// A shift for each row of a network, and room for the next.
template <class Exec>
struct Shifts {
  Buffer<Exec, Shift> now, next;
  const Halo<Exec>* halo;
  bool zero = true;  ///< and `now` is not to be read

  Shifts(Exec& exec, std::size_t count, const Halo<Exec>& of_ghosts)
      : now(exec.template allocate<Shift>(count)), next(exec.template allocate<Shift>(count)), halo(&of_ghosts) {}
};

template <class Exec, class Network>
void jacobi_steps(Exec& exec, const Network& network, Shifts<Exec>& shifts, int steps) {
  for (int step = 0; step < steps; ++step) {
    const Shift* from = std::exchange(shifts.zero, false) ? nullptr : shifts.now.data();
    Shift* to = shifts.next.data();
    exec.for_each("jacobi step", network.count, [=] PLANISH_HD(Index node) {
      const Imbalance left = network.takes_part(node) ? imbalance_of(network, from, node) : Imbalance{{0, 0}, 0};
      const Shift step_of_node = (left.stiffness > 0 ? cycle::damping / left.stiffness : 0) * left.force;
      to[node] = from != nullptr ? from[node] + step_of_node : step_of_node;
    });
    shifts.halo->share(exec, to);
    std::swap(shifts.now, shifts.next);
  }
}

/// Each cluster gets the force that its members have left.
template <class Exec, class Network>
void restrict_forces(Exec& exec, const Network& fine, Shifts<Exec>& shifts, const Level<Exec>& level) {
  const Shift* shift = shifts.now.data();
  Shift* left = shifts.next.data();
  exec.for_each("forces left", fine.count, [=] PLANISH_HD(Index node) {
    if (fine.takes_part(node)) left[node] = imbalance_of(fine, shift, node).force;
  });
  level.guests.halo.share(exec, left);
  const Slot* begin = level.begin.data();
  const Index* members = level.members.data();
  Shift* forces = level.forces.data();
  exec.for_each("restrict forces", level.forces.size(), [=] PLANISH_HD(Index cluster) {
    Shift sum{0, 0};
    for (Slot member = begin[cluster]; member < begin[cluster + 1]; ++member) sum = sum + left[members[member]];
    forces[cluster] = sum;
  });
}

template <class Exec>
void prolong_shifts(Exec& exec, const Level<Exec>& level, const Shifts<Exec>& coarse, Shifts<Exec>& fine) {
  const Index* cluster_of = level.cluster_of.data();
  const Shift* from = coarse.now.data();
  Shift* to = fine.now.data();
  exec.for_each("prolong shifts", level.cluster_of.size() - level.guests.ids.size(), [=] PLANISH_HD(Index node) {
    if (cluster_of[node] != none) to[node] = to[node] + from[cluster_of[node]];
  });
}

template <class Exec>
class Multigrid {
 public:
  Multigrid(Exec& exec, const MeshNetwork& mesh, const NetworkRows<Exec>& rows, std::uint32_t salt)
      : exec_(exec), mesh_(mesh), rows_(rows) {
    const auto on_all_ranks = [&](Index count) { return merged(exec.seams, Count{count}).value; };
    std::int64_t finer = on_all_ranks(mesh.count);
    for (Level<Exec> level = coarsen(exec, mesh, rows, salt);;) {
      const std::int64_t clusters = on_all_ranks(level.network().count);
      if (clusters == 0 || clusters >= std::exchange(finer, clusters)) break;
      const Level<Exec>& last = levels_.emplace_back(std::move(level));
      if (clusters <= cycle::coarsest_clusters) break;
      level = coarsen(exec, last.network(), NetworkRows<Exec>{last.rows, last.halo}, ++salt * 0x9e3779b9U);
    }
    for (std::size_t depth = 0; depth < levels_.size(); ++depth)
      shifts_.emplace_back(exec, levels_[depth].rows + guests_at(depth + 1), levels_[depth].halo);
  }

  /// From the finest on.
  std::vector<Clustering<Exec>> take_clusterings() && {
    return {std::move_iterator(levels_.begin()), std::move_iterator(levels_.end())};
  }

  /// For the mesh's free nodes.
  Buffer<Exec, Shift> solve() {
    Shifts<Exec> shifts(exec_, rows_.count + guests_at(0), rows_.halo);
    jacobi_steps(exec_, mesh_, shifts, cycle::steps_before);
    correct(mesh_, shifts, 0);
    jacobi_steps(exec_, mesh_, shifts, cycle::mesh_steps_after);
    return std::move(shifts.now);
  }

 private:
  [[nodiscard]] std::size_t guests_at(std::size_t depth) const {
    return depth < levels_.size() ? levels_[depth].guests.ids.size() : 0;
  }

  /// Adds what the clusters of this level, and those above, find.
  template <class Network>
  void correct(const Network& fine, Shifts<Exec>& shifts, std::size_t depth) {
    if (depth == levels_.size()) return;
    const Level<Exec>& level = levels_[depth];
    Shifts<Exec>& coarse = shifts_[depth];
    restrict_forces(exec_, fine, shifts, level);
    coarse.zero = true;
    const bool last = depth + 1 == levels_.size();
    jacobi_steps(exec_, level.network(), coarse, cycle::steps_before + (last ? cycle::coarsest_steps : 0));
    for (int times = last ? 0 : depth % cycle::doubling_period == 0 ? 2 : 1; times > 0; --times) {
      correct(level.network(), coarse, depth + 1);
      jacobi_steps(exec_, level.network(), coarse, cycle::cluster_steps_after);
    }
    prolong_shifts(exec_, level, coarse, shifts);
  }

  Exec& exec_;
  MeshNetwork mesh_;
  NetworkRows<Exec> rows_;
  std::vector<Level<Exec>> levels_;
  std::vector<Shifts<Exec>> shifts_;
};

}  // namespace planish::detail
