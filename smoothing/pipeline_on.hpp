// A call from start to end, on any executor: load, measure, run the schedule, measure, store.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "coloring/piece.hpp"
#include "mesh/warn.hpp"
#include "smoothing/assessment.hpp"
#include "smoothing/combinations.hpp"
#include "smoothing/engine_on.hpp"
#include "smoothing/flip/blocked.hpp"
#include "smoothing/limits/tethers.hpp"
#include "smoothing/notices.hpp"
#include "smoothing/pipeline.hpp"
#include "smoothing/results.hpp"
#include "smoothing/stopwatch.hpp"
#include "smoothing/summary.hpp"
#include "smoothing/surface/prepare.hpp"

namespace planish::detail {

template <class Exec>
class PipelineOn final : public Pipeline {
 public:
  PipelineOn(const MeshView& mesh, const Options& options, const Tuning& tuning) : workspace_(mesh, options, tuning) {
    read_points();
    // The mesh at rest is the one that is sure to be valid.
    const Rows<double> points = follows() ? workspace_.caller_reference.rows : workspace_.caller_points.rows;
    const BuildRules rules{.slide = options.boundary == Boundary::slide,
                           .corner_angle = follows() ? Options{}.corner_angle : options.corner_angle,
                           .feature_angle = options.feature_angle,
                           .straight_only = follows()};
    Topology<Exec> topology = build_topology(exec_, caller_, points, extent_, rules);
    if (topology.has_polygons()) check_polygon_combination(caller_, options);
    topology.is_piece() ? color_and_group_piece(exec_, caller_, topology)
                        : color_and_group(exec_, topology, tuning.color_splits);
    if (topology.has_middles())
      flag_bendable_cells(exec_, topology, gather_points(exec_, points, extent_.chart, topology.ids).data());
    notices_ = find_notices(exec_, caller_, topology, {points, extent_.chart, topology.ids.data()});
    if (options.flip) {
      workspace_.barriers = {exec_, caller_};
      workspace_.layout = {exec_, caller_, topology};
    }
    topology_ = std::make_shared<Topology<Exec>>(std::move(topology));
    exec_.finish();
  }
  PipelineOn(const PipelineOn&) = delete;
  PipelineOn& operator=(const PipelineOn&) = delete;
  ~PipelineOn() override { exec_.retire(); }

  Report smooth(const Report& start, const Schedule& schedule, bool reread) override {
    [[maybe_unused]] const typename Exec::Call call(exec_);
    Report& report = workspace_.report = start;
    const Stopwatch watch;
    if (reread) read_points();
    workspace_.tethers = {};
    workspace_.unflipped = {};
    workspace_.watched = {};
    load(true);
    const double loaded = watch.seconds();
    const double transfer_in = exec_.take_transfer_seconds();

    Progress progress{.snapshot = [this](double* points, double* quality) { snapshot(points, quality); },
                      .snapshot_cells = [this](void* connectivity) { snapshot_cells(connectivity); }};
    Summary<Exec> before = summarize(workspace_);
    const bool tangled = before.survey.inverted > 0 && !follows() && !extent_.chart.faceted();
    Promises promises = run(schedule, before, progress);
    for (int attempt = 0; !keeps_limits(attempt); ++attempt) {
      promises.within_limits = report.stop != Stop::cancelled && attempt + 1 < tethering::most_attempts;
      if (!promises.within_limits) break;
      report = start;
      load(true);
      before = summarize(workspace_);
      promises = run(schedule, before, progress);
    }
    if (tangled && has_metric(caller_)) warn_of_overlap("the metric comes");
    const Summary<Exec> after = verified_result(promises);
    report.after = after.quality;
    warn_of_tangles(after.survey);
    warn_of_skew();
    const Assessment<Exec> assessment = assess_result(workspace_);
    const bool samples = !caller_.fields.empty() || (options_.flip && !caller_.cell_fields.empty());
    if (tangled && report.sweeps > 0 && samples) warn_of_overlap("fields come");
    report.change.flips = count_new_edges(exec_, workspace_.mesh.view(), workspace_.input.view());
    store_results(workspace_, before.cell_qualities, after.cell_qualities, assessment);
    keep_new_cells();

    const double transfer_out = exec_.take_transfer_seconds();
    report.seconds = {.transfer = transfer_in + transfer_out,
                      .setup = loaded - transfer_in,
                      .smooth = watch.seconds() - loaded - transfer_out};
    return std::move(report);
  }

  Quality measure() override {
    [[maybe_unused]] const typename Exec::Call call(exec_);
    load(false);
    Summary<Exec> summary = summarize(workspace_);
    estimate_for_assessment();
    const auto in_target = assess_input(workspace_, summary.quality);
    if (const FieldView* bed = bed_of(caller_); bed != nullptr && options_.assess)
      assess_bed(workspace_, *bed, exec_.borrow(static_cast<const double*>(bed->values), caller_.node_count, 1).rows,
                 summary.quality);
    if (options_.assess)
      deliver(exec_, in_target.size() > 0 ? in_target : summary.cell_qualities, caller_.target_quality);
    deliver(exec_, summary.cell_qualities, caller_.quality);
    exec_.finish();
    summary.quality.diagnostics = std::move(workspace_.report.diagnostics);
    return summary.quality;
  }

 private:
  [[nodiscard]] bool follows() const { return caller_.reference != nullptr; }

  Extent read(const double* points, typename Exec::template Loan<double>& loan) {
    loan = exec_.borrow(const_cast<double*>(points), caller_.node_count, caller_.dimension, point_stride(caller_));
    const Chart* earlier = topology_ ? &extent_.chart : nullptr;
    Extent extent =
        find_chart(exec_, caller_, topology_.get(), loan.rows, options_.lonlat, options_.z_as_field, earlier);
    if (options_.lonlat && topology_) place_on_globe(exec_, caller_, *topology_, loan.rows, extent.chart);
    if (extent.chart.faceted() && earlier != nullptr && !earlier->curved())
      throw MeshError(Code::not_flat, "the mesh was set up in a plane, and is now a curved surface");
    if (extent.chart.faceted()) check_surface_combination(caller_);
    if (extent.chart.tilted()) check_tilted_combination(caller_);
    return extent;
  }

  void read_points() {
    extent_ = read(caller_.points, workspace_.caller_points);
    if (!follows()) return;
    const Chart own = extent_.chart;
    try {
      extent_ = read(caller_.reference, workspace_.caller_reference);
    } catch (const MeshError& error) {
      throw MeshError(error.code(), std::string("in the reference, ") + error.what());
    }
    if (length(cross(own.axes.normal, extent_.chart.axes.normal)) > tilted_slack) {
      throw MeshError("the reference lies in another plane than the mesh");
    }
  }

  /// Starts afresh from the caller's arrays.
  void load(bool for_moves) {
    // The last call's arrays go first, to keep the peak of memory low.
    workspace_.arena.clear();
    workspace_.traits = traits_of(aimed_target(caller_, options_));
    workspace_.target = {};
    workspace_.surface = {};
    workspace_.surface.globe = extent_.chart.globe;
    workspace_.barred = {};
    workspace_.mesh = {};
    workspace_.input = {};
    workspace_.input = {exec_, workspace_.caller_points.rows, extent_.chart, topology_};
    workspace_.mesh = {exec_, workspace_.input};
    if (extent_.chart.curved()) workspace_.twins(*topology_, workspace_.input.positions());
    for (const Diagnostic& notice : notices_) warn(workspace_.report, notice.code, notice.message);
    workspace_.origins = workspace_.input.points();
    tell_source(TargetEvent::loaded, workspace_);
    // Only their facings tell that cells are inverted on the sphere.
    if (for_moves ? extent_.chart.curved() : extent_.chart.spherical()) prepare_surface(workspace_);
    exec_.finish();
  }

  /// The caller's points now go with the flipped cells, so those are the next call's input.
  void keep_new_cells() {
    if (workspace_.mesh.topology == topology_) return;
    workspace_.layers = permuted(exec_, workspace_.layers, workspace_.mesh.input_nodes.data());
    topology_ = workspace_.mesh.topology;
  }

  /// The target of a mesh that is only measured.
  void estimate_for_assessment() {
    if (!options_.assess) return;
    tell_source(TargetEvent::measured, workspace_);
    tell_source(TargetEvent::settled, workspace_);
  }

  Promises run(const Schedule& schedule, Summary<Exec>& input, Progress& progress) {
    Report& report = workspace_.report;
    report.before = input.quality;
    report.target = workspace_.traits.name;
    tell_source(TargetEvent::measured, workspace_);
    tell_source(TargetEvent::starting, workspace_);
    if (options_.flip) {
      workspace_.barriers.find_lines(exec_, *topology_);
      warn_of_blocked_flips(workspace_);
    }
    const TargetTraits& traits = workspace_.traits;
    const bool wanted = caller_.quality_before != nullptr || caller_.target_quality_before != nullptr;
    EngineOn<Exec> engine(workspace_, Placements::prepare(workspace_), input.survey,
                          wanted ? copy_of(exec_, input.cell_qualities) : std::exchange(input.cell_qualities, {}));
    const Promises promises(options_, traits, report.target, input.quality, input.angles);
    Run state(engine, options_, traits, input.survey, promises, progress);
    if (workspace_.target.has_cell_targets()) state.look();
    schedule(state);
    state.fill_in(report);
    progress.sweep = report.sweeps;
    progress.fraction = state.fraction();
    tell_source(TargetEvent::smoothed, workspace_);
    round_to_output(workspace_);
    return promises;
  }

  /// Those on fields and on edges, which the moves do not keep by themselves. If not, the next attempt will do better.
  bool keeps_limits(int attempt) {
    const bool fields = keeps_fields_or_tethers(workspace_, attempt);
    return keeps_edges_or_watches(workspace_, attempt) && fields;
  }

  /// Measures the points that the caller will get, and goes back to the input if they are worse.
  Summary<Exec> verified_result(const Promises& promises) {
    Summary<Exec> after = summarize(workspace_);
    const double deviation = extent_.chart.faceted() ? measure_deviation(workspace_) : 0;
    if (promises.kept_by(after.quality, after.angles) && deviation <= options_.max_deviation) {
      workspace_.report.change.deviation = deviation;
      return after;
    }
    warn(workspace_.report, Code::left_unchanged,
         std::string(follows()                 ? "following the walls would invert more cells than the input has"
                     : !promises.within_limits ? "a field or an edge would end beyond its limit"
                                               : "rounding would have broken a guarantee") +
             ", so the mesh is left as it came");
    load(false);
    estimate_for_assessment();
    return summarize(workspace_);
  }

  void snapshot(double* points, double* quality) {
    if (points != nullptr) {
      place_middles(workspace_);
      write_points(workspace_, PlanePoints<Exec>(workspace_).data(),
                   exec_.borrow(points, caller_.node_count, caller_.dimension, point_stride(caller_)));
    }
    if (quality != nullptr)
      deliver(exec_, cell_qualities(exec_, workspace_.mesh.quality(), topology_->cells().count), quality);
    exec_.finish();
  }

  void snapshot_cells(void* connectivity) {
    need(options_.flip, "the cells change only with the option flip");
    deliver(exec_, workspace_.layout.connectivity(exec_, *workspace_.mesh.topology),
            static_cast<std::int32_t*>(connectivity));
    exec_.finish();
  }

  void warn_of_tangles(const Survey& result) {
    if (result.inverted > 0 && (options_.sweeps > 0 || follows())) {
      warn(workspace_.report, Code::still_tangled,
           std::to_string(result.inverted) + (result.inverted == 1 ? " cell stays" : " cells stay") + " inverted" +
               (follows() && options_.boundary == Boundary::slide
                    ? ", and with a reference only straight stretches slide"
                    : ""));
    }
    if (result.mendable > 0 && options_.max_move > 0) {
      warn(workspace_.report, Code::move_limited,
           "the limit on moves also limits untangling, and may be why cells stay inverted");
    }
  }

  void warn_of_skew() {
    Report& report = workspace_.report;
    if (report.after.skewed_edges <= report.before.skewed_edges || report.before.inverted > 0) return;
    warn(report, Code::orthogonality_lost,
         "the edges that are not orthogonal have gone from " + std::to_string(report.before.skewed_edges) + " to " +
             std::to_string(report.after.skewed_edges));
  }

  void warn_of_overlap(const std::string& what) {
    warn(workspace_.report, Code::tangled_input,
         "the input is tangled: where it covers a point twice, " + what + " from one layer");
  }

  Workspace<Exec> workspace_;
  Exec& exec_ = workspace_.exec;
  const MeshView& caller_ = workspace_.caller;
  const Options& options_ = workspace_.options;
  std::shared_ptr<const Topology<Exec>> topology_;
  Extent extent_;
  std::vector<Diagnostic> notices_;
};

}  // namespace planish::detail
