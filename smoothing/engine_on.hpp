// The engine, on any executor.
#pragma once

#include <algorithm>
#include <utility>

#include "smoothing/coarse/stride.hpp"
#include "smoothing/curved/bend_list.hpp"
#include "smoothing/engine.hpp"
#include "smoothing/flip/flips.hpp"
#include "smoothing/focus.hpp"
#include "smoothing/ledger.hpp"
#include "smoothing/node_kinds.hpp"
#include "smoothing/reach.hpp"
#include "smoothing/schedule/parameters.hpp"
#include "smoothing/size_pressure.hpp"
#include "smoothing/sweep.hpp"
#include "smoothing/targets/table.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

template <class Exec>
class EngineOn final : public Engine {
 public:
  /// Takes the survey of the working mesh as it is, and its cells' qualities, in the reported measure.
  EngineOn(Workspace<Exec>& workspace, const Placements& placements, const Survey& input,
           Buffer<Exec, double> qualities)
      : workspace_(workspace),
        exec_(workspace.exec),
        mesh_(workspace.mesh),
        placements_(placements),
        ledger_(workspace, std::move(qualities)) {
    if (workspace.target.has_cell_targets()) {
      ledger_.all_changed();
    } else {
      note_flat_cells(input);
    }
    choose_bends();
  }

  [[nodiscard]] MeshCounts counts() const override {
    const Topology<Exec>& topology = *mesh_.topology;
    const Chart& chart = workspace_.input.chart();
    const bool derived = chart.tilted() || topology.has_middles();
    return {topology.counted_cells(),
            topology.free_nodes() + topology.free_elsewhere,
            topology.colors(),
            topology.free_middles,
            bends_.size(),
            chart.curved(),
            (derived || chart.projected()) && workspace_.caller.single_precision ? OutputRounding::floats
            : derived || chart.lonlat || chart.curved()                          ? OutputRounding::doubles
                                                                                 : OutputRounding::nothing,
            placements_.MaxMove::active()};
  }

  Survey survey() override {
    if (std::exchange(bends_outdated_, false)) choose_bends();
    if (workspace_.target.metric != nullptr) check_reach(exec_, workspace_.input, mesh_, false);
    const Survey found = ledger_.survey();
    note_flat_cells(found);
    awake_ = found.awake;
    return found;
  }

  double quality_at(double share) override { return ledger_.quality_at(share); }

  EdgeSurvey survey_edges() override {
    const Orthogonality found = measure_orthogonality(exec_, centres());
    return {found.mean(), found.worst_tangent(), count_watched(workspace_)};
  }

  bool wake_at_edges(Edges which) override {
    centres();
    const bool found = detail::wake_at_edges(workspace_, which) > 0;
    if (found && which == Edges::beyond_limits) kinds_ = 0;
    return found;
  }

  void wake(Wake which, double level) override {
    std::uint8_t* awake = mesh_.awake.data();
    if (which != Wake::also_below) {
      exec_.fill_bytes(awake, mesh_.topology->free_nodes(), which == Wake::all ? 1 : 0);
      awake_ = which == Wake::all ? counts().free_nodes : 0;
    }
    if (which != Wake::all) ledger_.flag_nodes_below(level, awake);
  }

  void focus(Focus which) override {
    set_focus(workspace_, which);
    kinds_ = 0;
  }
  Index widen_focus(double level, int rings) override {
    kinds_ = 0;
    const PoorZone<Exec> poor = find_poor_zone(workspace_, ledger_.qualities(), level, rings);
    add_to_focus(workspace_, poor.marks.data());
    return poor.cells;
  }

  void sweep(const Pass& pass, int sweeps) override {
    const bool orthogonal = pass.objective == Objective::orthogonal;
    const int batch = bends_.empty() && !orthogonal ? sweeps : 1;
    for (int done = 0; done < sweeps; done += batch) {
      if (orthogonal) update_watched_centres(workspace_, pass);
      if (!pass.untangling.edges_only) run(pass, batch, nullptr);
      if (!bends_.empty()) bends_.sweep(exec_, mesh_.view(), pass);
    }
    bends_outdated_ = true;
    if (pass.orthogonalising.mends) update_watched_centres(workspace_, pass);
    centres_outdated_ = orthogonal && !pass.orthogonalising.mends;
    mesh_.size_changes = {};
    // From a quarter of the nodes on, most cells have changed, and finding out which costs more than it saves.
    const bool few = pass.sparse && awake_ < counts().free_nodes / 4 && bends_.empty();
    few ? ledger_.some_changed() : ledger_.all_changed();
  }

  void stride(const Pass& pass, int salt, const std::function<void(const Take&)>& judge) override {
    Pass probe = pass;
    probe.probes = true;
    probe.sparse = false;
    auto springs = exec_.template zeros<Spring>(mesh_.points.size());
    run(probe, 1, springs.data());
    mesh_.topology->halo.share(exec_, springs.data());
    const Index inverted = ledger_.survey().inverted;
    ledger_.discard();
    Stride<Exec> stride(workspace_, std::move(springs), scramble(salt + 1));
    judge([&](double share) {
      stride.take(share, placements_);
      // Nodes that have left the mesh would be sought in all of it.
      if (workspace_.target.metric != nullptr && share > 0) {
        const auto now = static_cast<Index>(count_inverted(exec_, {mesh_.topology->cells(), mesh_.points.data()}));
        if (now > inverted) return Survey{.total = {}, .inverted = now};
      }
      stride.locate();
      tell_target(TargetEvent::untangled);
      mesh_.size_changes = {};
      return survey();
    });
  }

  void checkpoint() override {
    mesh_.save(exec_);
    placements_.checkpoint(exec_);
  }

  void roll_back() override {
    if (mesh_.restore_cells(exec_)) renumbered();
    mesh_.restore_nodes(exec_, workspace_.input.view(), workspace_.origins, workspace_.input.bows().by_id);
    placements_.roll_back(exec_);
    choose_bends();
    ledger_.all_changed();
  }

  bool press_sizes(const SizeLimit& limit) override {
    kinds_ = 0;
    return detail::press_sizes(workspace_, limit);
  }

  void tell_target(TargetEvent event) override {
    tell_source(event, workspace_);
    kinds_ = 0;
    if (workspace_.target.corners != nullptr || event == TargetEvent::untangled) ledger_.all_changed();
  }

  Index flip(const FlipRule& rule) override {
    const Index flips = flip_edges(workspace_, rule, ledger_.qualities());
    if (flips > 0) renumbered();
    return flips;
  }
  void bar_flips(double level, int rings) override {
    detail::bar_flips(workspace_, find_poor_zone(workspace_, ledger_.qualities(), level, rings).marks.data());
  }

 private:
  const CentreTable& centres() {
    const CentreTable& table = workspace_.target.edges.table;
    if (std::exchange(centres_outdated_, false)) update_centres(exec_, table, mesh_.positions());
    return table;
  }

  /// The next survey finds the flat cells again.
  void renumbered() {
    kinds_ = 0;
    flat_nodes_ = {};
  }

  /// Only a survey chooses them, so it does not matter how a round's sweeps are batched.
  void choose_bends() {
    if (!mesh_.topology->has_middles()) return;
    bends_.choose(workspace_);
    kinds_ = 0;
    ledger_.all_changed();
  }

  void run(const Pass& pass, int sweeps, Spring* springs) {
    // Untangling treats all nodes of plain cells alike.
    if (mesh_.kinds.size() == 0 || (kinds_ == 0 && !(pass.untangles() && mesh_.quality().all_plain())))
      kinds_ = find_kinds(workspace_, flat_nodes_.data());
    Scene scene{mesh_.view(), workspace_.input.view(), workspace_.target, placements_, workspace_.surface};
    scene.mesh.springs = springs;
    const KernelChoice choice(pass, std::max(kinds_, 1U));
    run_sweeps(exec_, *mesh_.topology, scene, pass, choice, sweeps);
  }

  /// Only a survey decides which nodes need double precision, so it does not matter how a round's sweeps are batched.
  void note_flat_cells(const Survey& found) {
    constexpr double level = 2 * rounding::float_floor;
    if (found.worst > level && flat_nodes_.size() == 0) return;
    kinds_ = 0;
    flat_nodes_ = exec_.template zeros<std::uint8_t>(found.worst > level ? 0 : mesh_.points.size());
    if (flat_nodes_.size() > 0) ledger_.flag_nodes_below(level, flat_nodes_.data());
  }

  Workspace<Exec>& workspace_;
  Exec& exec_;
  WorkingMesh<Exec>& mesh_;
  Placements placements_;
  Ledger<Exec> ledger_;
  BendList<Exec> bends_;
  bool bends_outdated_ = false;
  bool centres_outdated_ = false;
  Buffer<Exec, std::uint8_t> flat_nodes_;
  unsigned kinds_ = 0;  ///< a bit for each NodeKind in the mesh, or 0 if they must be found again
  Index awake_ = 0;     ///< when last known
};

}  // namespace planish::detail
