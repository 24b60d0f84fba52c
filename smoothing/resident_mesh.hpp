// The engine: a mesh held in an executor's memory from the first upload to the last download.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "coloring/color.hpp"
#include "coloring/layout.hpp"
#include "mesh/build.hpp"
#include "mesh/metric.hpp"
#include "smoothing/engine.hpp"
#include "smoothing/limits.hpp"
#include "smoothing/reference.hpp"
#include "smoothing/steps.hpp"

namespace planish::detail {

template <class Exec>
class ResidentMesh final : public Engine {
 public:
  ResidentMesh(MeshView mesh, Options options, const Tuning& tuning)
      : mesh_(std::move(mesh)), options_(std::move(options)), exec_(mesh_, options_, tuning) {
    ResidentMesh::read_points();
    const bool slide = options_.boundary == Boundary::slide;
    topology_ = build_topology(exec_, mesh_, caller_.rows, extent_, slide, options_.corner_angle);
    const auto colors = color_nodes(exec_, topology_);
    if (tuning.color_splits > 1) split_colors(exec_, colors, topology_.order.data(), tuning.color_splits);
    starts_ = group_by_color(exec_, topology_, colors);
    exec_.finish();
  }

  [[nodiscard]] Layout layout() const override {
    const bool plain = topology_.pitch == 1 && options_.max_move == 0 && !mesh_.single_precision;
    return {cells().count, free_nodes(), static_cast<int>(starts_.size()) - 1, plain};
  }
  [[nodiscard]] double transfer_seconds() const override { return exec_.transfer_seconds(); }

  void read_points() override {
    caller_ = exec_.borrow(mesh_.points, mesh_.node_count, mesh_.dimension, point_stride(mesh_));
    extent_ = find_chart(exec_, mesh_, topology_, caller_.rows, options_.lonlat, options_.z_as_field);
  }

  double load() override {
    state_ = {};
    state_.origin = allocate<Point>(nodes());
    gather_points(exec_, caller_.rows, chart(), topology_.order, state_.origin.data());
    state_.points = copy_of(state_.origin);
    state_.awake = exec_.template zeros<std::uint8_t>(nodes());
    if (chart().lonlat) {
      check_longitudes(exec_, mesh_, cells(), state_.origin.data());
      state_.degrees = allocate<Point>(nodes());
      gather_points(exec_, caller_.rows, Chart{chart().first, chart().second}, topology_.order, state_.degrees.data());
    }
    if (options_.max_move > 0) {
      state_.reach = find_reach(exec_, topology_.fans(), free_nodes(), state_.origin.data(), options_.max_move);
    }
    if (topology_.rails.size() > 0) {
      state_.arcs = exec_.template zeros<double>(free_nodes());
      state_.rail_tolerance = find_rail_tolerance(exec_, topology_, free_nodes(), state_.origin.data());
    }
    const double demand = mesh_.metric != nullptr ? load_metric() : 1;
    exec_.finish();
    return demand;
  }

  Survey survey() override { return survey_mesh(exec_, gauge(), state_.awake.data(), free_nodes()); }

  Summary summarize(Moment moment) override {
    const Index count = cells().count;
    auto values = allocate<double>(count);
    const Extremes found = find_extremes(exec_, gauge(), values.data());
    const auto bins = quality_histogram(exec_, values.data(), count);
    Quality q;
    q.min = found.min;
    q.worst = found.survey.worst;
    q.p1 = std::max(q.min, quantile(exec_, values.data(), count, bins, 0.01));
    q.mean = found.survey.total.value() / count;
    q.inverted = found.survey.inverted;
    q.min_angle = degrees_of(found.least_angle);
    q.max_angle = degrees_of(found.greatest_angle);
    for (int bin = 0; bin < quality_bins; ++bin) q.histogram[bin * q.histogram.size() / quality_bins] += bins[bin];
    q.min_cell = id_of(mesh_.cell_ids, found.min_cell);
    q.min_location = cell_centre(exec_, cells(), found.min_cell, plain_points(), chart(), topology_.order.data(),
                                 caller_.rows, mesh_.dimension);
    for (const Index cell : first_inverted(exec_, values.data(), count, std::min<std::size_t>(q.inverted, 10))) {
      q.inverted_cells.push_back(id_of(mesh_.cell_ids, cell));
    }
    if (moment == Moment::before && mesh_.quality_before != nullptr)
      state_.quality_before = std::move(values);
    else if (moment == Moment::after && mesh_.quality != nullptr)
      state_.quality = std::move(values);
    return {q, found.survey};
  }

  double quality_at(double share) override {
    const auto values = cell_qualities(true);
    const Index count = cells().count;
    return quantile(exec_, values.data(), count, quality_histogram(exec_, values.data(), count), share);
  }

  void set_all_awake(bool awake) override { exec_.fill_bytes(state_.awake.data(), free_nodes(), awake ? 1 : 0); }
  void wake_below(double level) override { wake_cells(exec_, gauge(), level, state_.awake.data()); }
  void sweep(const Pass& pass, int sweeps) override { exec_.sweep(scene(), pass, starts_, sweeps); }

  void keep() override { state_.kept = copy_of(state_.points); }
  void revert() override {
    exec_.copy((state_.kept.size() > 0 ? state_.kept : state_.origin).data(), nodes(), state_.points.data());
  }

  void resample_metric() override {
    if (mesh_.metric == nullptr) return;
    sample_tensors(exec_, locate(state_.origin.data(), state_.points.data()), state_.input_tensors.data(),
                   state_.tensors.data());
  }

  Stretching count_stretched() override {
    return count_stretched_cells(exec_, cells(), topology_.fans(), state_.points.data());
  }

  void hold_unmoved() override { state_.held = unmoved_nodes(exec_, state_.points, state_.origin.data()); }

  void adopt_reference() override {
    const Draft draft{cells(), state_.points.data(), twins()};
    state_.references = find_references(exec_, draft);
    state_.held = find_held_nodes(exec_, draft, nodes());
    state_.anchors = copy_of(state_.points);
  }

  void settle() override {
    if (chart().lonlat) project_points(exec_, chart(), nodes(), plain_points(), state_.points.data());
  }

  void snapshot(double* points, double* quality) override {
    if (points != nullptr) write_points(exec_.borrow(points, nodes(), mesh_.dimension, point_stride(mesh_)));
    if (quality != nullptr) exec_.deliver(cell_qualities(false).data(), cells().count, quality);
    exec_.finish();
  }

  // All that can fail comes first, so that a failure leaves the caller's arrays as they were.
  void store() override {
    const bool height = options_.z_as_field && mesh_.dimension == 3;
    std::vector<Buffer<Exec, double>> fields;
    Buffer<Exec, double> heights;
    if (height || !mesh_.fields.empty()) {
      const Sampler sampler = locate(chart().lonlat ? state_.degrees.data() : state_.origin.data(), plain_points());
      for (const FieldView& field : mesh_.fields) {
        const auto loan = exec_.borrow(static_cast<const double*>(field.values), nodes(), field.components);
        fields.push_back(resampled(sampler, loan.rows, field.components));
      }
      if (height) heights = resampled(sampler, {caller_.rows.data + 2, caller_.rows.stride}, 1);
    }
    const auto colors = node_colors();
    exec_.finish();

    if (height) copy_rows(exec_, nodes(), {heights.data(), 1}, {caller_.rows.data + 2, caller_.rows.stride}, 1);
    write_points(caller_);
    for (std::size_t i = 0; i < fields.size(); ++i) deliver(fields[i], mesh_.fields[i].values);
    deliver(colors, mesh_.colors);
    deliver(state_.quality_before, mesh_.quality_before);
    store_quality();
  }

  void store_quality() override {
    deliver(state_.quality, mesh_.quality);
    exec_.finish();
  }

 private:
  /// All that depends on the coordinates. Members are empty when their feature is not in use.
  struct State {
    Buffer<Exec, Point> points, origin, kept, anchors;
    Buffer<Exec, Point> degrees, degrees_now;  ///< under lonlat, what `origin` and `points` are projections of
    Buffer<Exec, std::uint8_t> awake, held;
    Buffer<Exec, Tensor> tensors, input_tensors;
    Buffer<Exec, Index> homes;
    Buffer<Exec, double> reach, arcs, quality_before, quality;
    Buffer<Exec, Reference> references;
    double rail_tolerance = 0;
  };

  [[nodiscard]] Index nodes() const { return static_cast<Index>(mesh_.node_count); }
  [[nodiscard]] Index free_nodes() const { return starts_.back(); }
  [[nodiscard]] CellTable cells() const { return topology_.cells(); }
  [[nodiscard]] const Chart& chart() const { return extent_.chart; }
  [[nodiscard]] Gauge gauge() const { return {cells(), state_.points.data(), state_.tensors.data()}; }

  [[nodiscard]] Scene scene() const {
    return {.points = state_.points.data(),
            .awake = state_.awake.data(),
            .fans = topology_.fans(),
            .input = {cells(), state_.origin.data(), twins_.data()},
            .single_precision = mesh_.single_precision,
            .tensors = state_.tensors.data(),
            .input_tensors = state_.input_tensors.data(),
            .homes = state_.homes.data(),
            .reach = state_.reach.data(),
            .roles = topology_.roles.data(),
            .rails = topology_.rails.data(),
            .arcs = state_.arcs.data(),
            .rail_tolerance = state_.rail_tolerance,
            .references = state_.references.data(),
            .anchors = state_.anchors.data(),
            .held = state_.held.data()};
  }

  template <class T>
  Buffer<Exec, T> allocate(std::size_t count) {
    return exec_.template allocate<T>(count);
  }
  template <class Values>
  Values copy_of(const Values& values) {
    Values copy = allocate<std::remove_pointer_t<decltype(values.data())>>(values.size());
    exec_.copy(values.data(), values.size(), copy.data());
    return copy;
  }
  template <class Values, class T>
  void deliver(const Values& values, T* to) {
    if (to != nullptr) exec_.deliver(values.data(), values.size(), to);
  }

  void write_points(const typename Exec::template Loan<double>& to) {
    scatter_points(exec_, chart(), nodes(), topology_.rank.data(), plain_points(), to.rows);
    exec_.give_back(to);
  }

  const Point* plain_points() {
    if (!chart().lonlat) return state_.points.data();
    if (state_.degrees_now.size() == 0) state_.degrees_now = allocate<Point>(nodes());
    unproject_points(exec_, chart(), nodes(), state_.points.data(), state_.origin.data(), state_.degrees.data(),
                     mesh_.single_precision, state_.degrees_now.data());
    return state_.degrees_now.data();
  }

  double load_metric() {
    state_.input_tensors = allocate<Tensor>(nodes());
    gather_metric(exec_, mesh_, chart(), topology_.rank.data(), state_.input_tensors.data());
    const double demand = metric_demand(exec_, cells(), state_.origin.data(), state_.input_tensors.data());
    const double factor =
        options_.fit_metric && demand > 0 ? 1 / demand : 1 / (options_.metric_scale * options_.metric_scale);
    if (factor != 1) scale_tensors(exec_, state_.input_tensors, factor);
    state_.tensors = copy_of(state_.input_tensors);
    prepare_homes();
    return demand * factor;
  }

  const Index* twins() {
    if (twins_.size() == 0) twins_ = twin_sides(exec_, topology_);
    return twins_.data();
  }

  void prepare_homes() {
    twins();
    if (state_.homes.size() > 0) return;
    state_.homes = allocate<Index>(free_nodes());
    start_homes(exec_, topology_.fans(), free_nodes(), state_.homes.data());
  }

  Sampler locate(const Point* input_points, const Point* points) {
    prepare_homes();
    const Background input{cells(), input_points, twins()};
    find_homes(exec_, input, topology_.fans(), free_nodes(), points, state_.homes.data());
    return {input, points, state_.homes.data(), topology_.order.data(), free_nodes()};
  }

  Buffer<Exec, double> resampled(const Sampler& sampler, Rows<const double> from, int components) {
    auto values = allocate<double>(mesh_.node_count * components);
    const Rows<double> to{values.data(), static_cast<std::size_t>(components)};
    copy_rows(exec_, nodes(), from, to, components);
    resample(exec_, sampler, from, to, components);
    return values;
  }

  Buffer<Exec, double> cell_qualities(bool movable_only) {
    auto values = allocate<double>(cells().count);
    measure_cells(exec_, gauge(), movable_only, values.data());
    return values;
  }

  Buffer<Exec, Index> node_colors() {
    if (mesh_.colors == nullptr) return {};
    auto colors = allocate<Index>(nodes());
    const auto count = static_cast<Index>(starts_.size()) - 1;
    for (Index color = 0; color < count; ++color) {
      paint_nodes(exec_, starts_[color], starts_[color + 1], topology_.order.data(), color, colors.data());
    }
    paint_nodes(exec_, free_nodes(), nodes(), topology_.order.data(), none, colors.data());
    return colors;
  }

  MeshView mesh_;
  Options options_;
  Exec exec_;  // before the buffers, so that it outlives them
  typename Exec::template Loan<double> caller_;
  Extent extent_;
  Topology<Exec> topology_;
  std::vector<Index> starts_;
  Buffer<Exec, Index> twins_;
  State state_;
};

}  // namespace planish::detail
