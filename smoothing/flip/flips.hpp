// Flips sets of edges that share no node, one set after another.
#pragma once

#include <optional>
#include <utility>

#include "mesh/repair.hpp"
#include "smoothing/flip/judge.hpp"
#include "smoothing/workspace.hpp"
#include "smoothing/zones.hpp"

namespace planish::detail {

template <class Exec>
Buffer<Exec, Flip> wanted_flips(Exec& exec, const FlipJudge& judge) {
  // In two steps, so that the threads that do the work are all busy.
  const auto suspects = exec.filter("suspect cells", judge.mesh.cells.count,
                                    [=] PLANISH_HD(Index cell) { return judge.is_suspect(cell) ? cell : none; });
  const Index* suspect = suspects.data();
  const auto found = exec.filter("cells to flip", suspects.size(), [=] PLANISH_HD(Index i) {
    return judge.best_flip(suspect[i]).gain > 0 ? suspect[i] : none;
  });
  const Index* cell = found.data();
  auto flips = exec.template allocate<Flip>(found.size());
  Flip* flip = flips.data();
  exec.for_each("plan flips", flips.size(), [=] PLANISH_HD(Index i) { flip[i] = judge.best_flip(cell[i]); });
  return flips;
}

using Claim = unsigned long long;  // as CUDA's atomics have it

/// No two are equal, and none depends on our numbering of the nodes.
PLANISH_INLINE Claim claim_of(const Flip& flip) {
  return (bits_of(flip.gain) >> 29U << 32U) | scramble(flip.cell[0]);  // a float has 29 bits of mantissa fewer
}

/// Takes the flips in the order of their claims, and drops each that shares a node with one that is taken. It does so
/// in rounds (Luby, 1986): a flip is taken when it has the greatest claim at all four of its nodes.
template <class Exec>
Buffer<Exec, Index> independent_flips(Exec& exec, const Buffer<Exec, Flip>& flips, Index nodes) {
  constexpr Claim taken = ~Claim{0};
  const auto claim_store = exec.template zeros<Claim>(nodes);
  const auto chosen_store = exec.template zeros<std::uint8_t>(flips.size());
  Claim* claims = claim_store.data();
  std::uint8_t* chosen = chosen_store.data();
  const Flip* all = flips.data();
  Buffer<Exec, Index> waiting;
  for (std::size_t count = flips.size(); count > 0; count = waiting.size()) {
    const Index* listed = waiting.data();
    exec.for_each("claim nodes", count, [=] PLANISH_HD(Index i) {
      const Flip& flip = all[listed != nullptr ? listed[i] : i];
      for (const Index node : flip.node) atomic_max(claims + node, claim_of(flip));
    });
    // A flip that sees a node being taken did not have the greatest claim there anyway.
    exec.for_each("take nodes", count, [=] PLANISH_HD(Index i) {
      const Index which = listed != nullptr ? listed[i] : i;
      for (const Index node : all[which].node) {
        if (atomic_load(claims + node) != claim_of(all[which])) return;
      }
      chosen[which] = 1;
      for (const Index node : all[which].node) atomic_store(claims + node, taken);
    });
    waiting = exec.filter("waiting flips", count, [=] PLANISH_HD(Index i) {
      const Index which = listed != nullptr ? listed[i] : i;
      bool open = true;
      for (const Index node : all[which].node) {
        const bool lost = atomic_load(claims + node) == taken;
        if (!lost) atomic_store(claims + node, 0);
        open = open && !lost;
      }
      return open ? which : none;
    });
  }
  return exec.filter("chosen flips", flips.size(), [=] PLANISH_HD(Index i) { return chosen[i] != 0 ? i : none; });
}

/// Changes the cells and their qualities, and flags their nodes. Returns what repair_fans needs.
template <class Exec>
Buffer<Exec, CellPair> apply_flips(Exec& exec, const Buffer<Exec, Flip>& flips, const Buffer<Exec, Index>& chosen,
                                   const CellTable& cells, double* quality, std::uint8_t* flags) {
  auto pairs = exec.template allocate<CellPair>(chosen.size());
  CellPair* pair = pairs.data();
  const Flip* all = flips.data();
  const Index* which = chosen.data();
  exec.for_each("flip edges", chosen.size(), [=] PLANISH_HD(Index i) {
    const Flip& flip = all[which[i]];
    for (int side = 0; side < 2; ++side) {
      pair[i].cell[side] = flip.cell[side];
      quality[flip.cell[side]] = flip.quality[side];
      for (int k = 0; k < 3; ++k) cells[flip.cell[side]][k] = flip.rows[side][k];
    }
    for (int k = 0; k < 4; ++k) flags[pair[i].node[k] = flip.node[k]] = 1;
  });
  return pairs;
}

/// See Engine::flip. `quality` is of each cell against its target, and is kept so.
template <class Exec>
Index flip_edges(Workspace<Exec>& workspace, const FlipRule& rule, double* quality) {
  Exec& exec = workspace.exec;
  WorkingMesh<Exec>& mesh = workspace.mesh;
  const Index nodes = mesh.topology->node_count;
  const auto excesses = exec.template allocate<float>(rule.aim == FlipAim::valence ? nodes : 0);
  float* excess = excesses.data();
  const auto touched_store = exec.template zeros<std::uint8_t>(nodes);
  std::uint8_t* touched = touched_store.data();
  const Barriers barriers = workspace.barriers.view(workspace.target.kept_cells, workspace.unflipped);
  std::optional<Topology<Exec>> next;
  WorkingView view = mesh.view();
  Index total = 0;
  for (int pass = 0; pass < rule.passes; ++pass) {
    exec.for_each("excess", excesses.size(), [=] PLANISH_HD(Index node) {
      if (pass == 0 || touched[node] != 0) excess[node] = excess_at(view, barriers, node);
    });
    const auto flips = wanted_flips(exec, {view, workspace.input.view(), mesh.topology->ids.data(), barriers, rule,
                                           quality, excess, workspace.barred.data(), workspace.surface});
    if (flips.size() == 0) break;
    if (!next) next = copy_without_fans(exec, *mesh.topology);
    const auto pairs = apply_flips(exec, flips, independent_flips(exec, flips, nodes), next->cells(), quality, touched);
    repair_fans(exec, view.fans, pairs, *next);
    view.cells = next->cells();
    view.fans = next->fans();
    total += static_cast<Index>(pairs.size());
  }
  if (!next) return 0;
  exec.for_each_flagged("wake flipped", touched, nodes, [=] PLANISH_HD(Index node) { view.awake[node] = 1; });
  mesh.adopt(exec, std::move(*next), touched);
  return total;
}

/// See Engine::bar_flips.
template <class Exec>
void bar_flips(Workspace<Exec>& workspace, const std::uint8_t* marks) {
  const Topology<Exec>& topology = *workspace.mesh.topology;
  if (workspace.barred.size() == 0) workspace.barred = workspace.exec.template zeros<std::uint8_t>(topology.node_count);
  std::uint8_t* barred = workspace.barred.data();
  const Index* ids = topology.ids.data();
  workspace.exec.for_each("bar flips", topology.node_count, [=] PLANISH_HD(Index node) {
    if (zone::has(marks[node])) barred[ids[node]] = 1;
  });
}

}  // namespace planish::detail
