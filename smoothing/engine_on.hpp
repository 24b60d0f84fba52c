// The engine, on any executor.
#pragma once

#include "smoothing/engine.hpp"
#include "smoothing/focus.hpp"
#include "smoothing/size_pressure.hpp"
#include "smoothing/sweep.hpp"
#include "smoothing/targets/table.hpp"
#include "smoothing/targets/target_quality.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// With `movable_only`, cells that have no free node count as ideal.
template <class Exec>
Buffer<Exec, double> cell_qualities(Exec& exec, const TargetQuality& measure, bool movable_only) {
  const CellTable cells = measure.reported.cells;
  auto values = exec.template allocate<double>(cells.count);
  double* quality = values.data();
  exec.for_each("cell quality", cells.count, [=] PLANISH_HD(Index cell) {
    quality[cell] = movable_only && !cells.is_movable(cell) ? 1.0 : measure(cell);
  });
  return values;
}

template <class Exec>
class EngineOn final : public Engine {
 public:
  EngineOn(Workspace<Exec>& workspace, const Placements& placements)
      : workspace_(workspace), exec_(workspace.exec), mesh_(workspace.mesh), placements_(placements) {}

  [[nodiscard]] MeshCounts counts() const override {
    const Topology<Exec>& topology = *mesh_.topology;
    const bool simple =
        topology.links_per_slot == 1 && !placements_.any_active() && mesh_.held.size() == 0 && mesh_.pulls.size() == 0;
    return {topology.cells().count, topology.free_nodes(), topology.colors(),
            simple ? NodeKind::simple : NodeKind::general};
  }

  Survey survey() override {
    const TargetQuality measure = quality();
    const CellTable cells = measure.reported.cells;
    const Index free_nodes = counts().free_nodes;
    const std::uint8_t* awake = mesh_.awake.data();
    return exec_.reduce("survey", greater(cells.count, free_nodes), Survey{}, [=] PLANISH_HD(Index i, Survey & found) {
      if (i < cells.count) found.add(measure(i), cells.is_movable(i), cells.is_triangle(i));
      if (i < free_nodes) found.awake += awake[i];
    });
  }

  double quality_at(double share) override {
    const auto values = cell_qualities(exec_, quality(), true);
    const Index count = counts().cells;
    return quantile(exec_, values.data(), count, quality_histogram(exec_, values.data(), count), share);
  }

  void wake(Wake which, double level) override {
    std::uint8_t* awake = mesh_.awake.data();
    if (which != Wake::also_below) exec_.fill_bytes(awake, counts().free_nodes, which == Wake::all ? 1 : 0);
    if (which == Wake::all) return;
    const TargetQuality measure = quality();
    const CellTable cells = measure.reported.cells;
    exec_.for_each("wake cells", cells.count, [=] PLANISH_HD(Index cell) {
      if (measure(cell) > level) return;
      for (int k = 0; k < cells.size(cell); ++k) atomic_store(awake + cells[cell][k], 1);
    });
  }

  void focus(Focus which) override { set_focus(workspace_, which); }
  Index widen_focus(double level, int rings) override { return add_to_focus(workspace_, quality(), level, rings); }

  void sweep(const Pass& pass, int sweeps) override {
    const Scene scene{mesh_.view(), workspace_.input.view(), workspace_.target, placements_};
    run_sweeps(exec_, scene, pass, plan_sweep(mesh_.topology->color_starts, counts().node_kind, pass), sweeps,
               workspace_.tuning.exchange);
  }

  void checkpoint() override {
    mesh_.checkpoint = copy_of(exec_, mesh_.points);
    placements_.checkpoint(exec_);
  }

  void roll_back() override {
    const WorkingView view = mesh_.view();
    const Point* saved = mesh_.checkpoint.data();
    const Point* input = workspace_.input.points();
    exec_.for_each("roll back", mesh_.points.size(), [=] PLANISH_HD(Index node) {
      view.points[node] = saved != nullptr ? saved[node] : input[view.input_node(node)];
    });
    placements_.roll_back(exec_);
  }

  bool press_sizes(const SizeLimit& limit) override { return detail::press_sizes(workspace_, limit); }

  void tell_target(TargetEvent event) override { tell_source(event, workspace_); }

  MeshCounts reconnect(const Integers& connectivity) override {
    MeshView caller = workspace_.caller;
    need(connectivity.size() == caller.connectivity.size(), "the new cells are not laid out as the old ones");
    caller.connectivity = connectivity;
    const Cells<Exec>& old = mesh_.topology->cell_store;
    Cells<Exec> cells = read_cells(exec_, caller, mesh_.topology->by_id.data(), old.width);
    exec_.copy(old.flags.data(), old.flags.size(), cells.flags.data());
    mesh_.rebuild(exec_, caller, std::move(cells), workspace_.tuning.color_splits);
    return counts();
  }

 private:
  [[nodiscard]] TargetQuality quality() const { return {mesh_.quality(), workspace_.target}; }

  Workspace<Exec>& workspace_;
  Exec& exec_;
  WorkingMesh<Exec>& mesh_;
  Placements placements_;
};

}  // namespace planish::detail
