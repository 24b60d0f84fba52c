// The loop over colours, which is the same for every executor.
#pragma once

#include <exception>
#include <vector>

#include "smoothing/move/scene.hpp"

namespace planish::detail {

/// What the neighbouring ranks must learn of a colour's nodes, before the next colour moves.
///
/// To agree before each message would make all ranks wait for the slowest, colour by colour. So a rank that fails keeps
/// sending until its sweeps are over.
template <class Exec>
class SweepExchange {
 public:
  SweepExchange(Exec& exec, const std::vector<Halo<Exec>>& halos, const WorkingView& mesh, const Pass& pass)
      : exec_(exec), halos_(halos), mesh_(mesh), sparse_(pass.sparse) {
    cargo_.add(mesh.points).add(mesh.metric);
    if (sparse_) cargo_.add(mesh.awake).add(mesh.moved);
    for (const Halo<Exec>& halo : halos) shipments_.push_back(halo.shipment(cargo_.width));
    exec.seams->peers->agree();
  }

  template <class Move>
  void after(const Move& move, int color) noexcept {
    unless_failed([&] {
      move();
      halos_[color].pack(exec_, cargo_, shipments_[color]);
    });
    shipments_[color].transfer(*exec_.seams->peers);
    unless_failed([&] {
      halos_[color].unpack(exec_, cargo_, shipments_[color]);
      if (sparse_) wake_neighbours_of(exec_, mesh_, halos_[color].ghosts());
    });
  }

  void finish() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// A node that is awake just after its colour has moved enough to matter.
  static void wake_neighbours_of(Exec& exec, const WorkingView& mesh, const Buffer<Exec, Index>& ghosts) {
    const Index* listed = ghosts.data();
    exec.for_each("wake from ghosts", ghosts.size(), [=] PLANISH_HD(Index i) {
      if (mesh.awake[listed[i]] != 0)
        mesh.fans.for_each_neighbour(listed[i], [&](Index other) { atomic_store(mesh.awake + other, 1); });
    });
  }

 private:
  template <class Work>
  void unless_failed(const Work& work) noexcept {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  Exec& exec_;
  const std::vector<Halo<Exec>>& halos_;
  WorkingView mesh_;
  bool sparse_;
  Cargo cargo_;
  std::vector<Shipment> shipments_;
  std::exception_ptr failure_;
};

template <class Exec>
void run_sweeps(Exec& exec, const Topology<Exec>& topology, const Scene& scene, const Pass& pass,
                const KernelChoice& choice, int sweeps) {
  const auto move = [&](int color) {
    const NodeRange range{topology.color_starts[color], topology.color_starts[color + 1], choice};
    if (range.begin < range.end) exec.move_nodes(scene, pass, range);  // flips or seams can leave it no nodes
  };
  if (topology.is_piece() && !pass.probes) {
    SweepExchange<Exec> exchange(exec, topology.color_halos, scene.mesh, pass);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int color = 0; color < topology.colors(); ++color) exchange.after([&] { move(color); }, color);
    }
    exchange.finish();
  } else {
    exec.repeat_moves(sweeps, [&] {
      for (int color = 0; color < topology.colors(); ++color) move(color);
    });
  }
  exec.finish("move_color");
}

}  // namespace planish::detail
