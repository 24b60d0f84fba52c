// The mesh as the caller gave it. Nothing that smoothing does changes it, so all that must not drift refers to it:
// the metric, the fields, and the boundary that nodes slide on.
#pragma once

#include <memory>
#include <utility>

#include "mesh/caller_points.hpp"
#include "mesh/locate.hpp"
#include "mesh/sides.hpp"
#include "mesh/statistics.hpp"

namespace planish::detail {

template <class Exec>
class InputMesh {
 public:
  InputMesh() = default;
  /// Takes the caller's points as they are now. Others may share the topology, since nobody can change it.
  InputMesh(Exec& exec, Rows<double> caller_points, const Chart& chart, std::shared_ptr<const Topology<Exec>> topology)
      : chart_(chart),
        topology_(std::move(topology)),
        points_(gather_points(exec, caller_points, chart, topology_->ids)),
        heights_(gather_heights(exec, caller_points, chart, topology_->ids)),
        bows_(measure_bows(exec, *topology_, points())) {
    if (!chart.projected()) return;
    degrees_ = gather_points(exec, caller_points,
                             Chart{.first = chart.first, .second = chart.second, .globe = chart.globe}, topology_->ids);
  }

  [[nodiscard]] const Chart& chart() const { return chart_; }
  [[nodiscard]] const Topology<Exec>& topology() const { return *topology_; }
  [[nodiscard]] const std::shared_ptr<const Topology<Exec>>& shared_topology() const { return topology_; }
  /// In working coordinates.
  [[nodiscard]] const Point* points() const { return points_.data(); }
  [[nodiscard]] Positions positions() const { return {points(), heights_.data()}; }
  [[nodiscard]] const BowStore<Exec>& bow_store() const { return bows_; }
  [[nodiscard]] Bows bows() const { return bows_.view(*topology_); }

  [[nodiscard]] CellQuality quality(const Tensor* metric) const {
    return {topology_->cells(), points(), metric, heights_.data(), nullptr, bows()};
  }

  /// Before any projection.
  [[nodiscard]] const Point* plane_points() const { return chart_.projected() ? degrees_.data() : points(); }

  /// Can walk from cell to cell only once `locator` has been called.
  [[nodiscard]] InputView view() const {
    return {topology_->cells(),      topology_->fans(), points(),
            topology_->twins.data(), heights_.data(),   chart_.spherical()};
  }
  /// For locating and sampling, among `points()` or `plane_points()`.
  [[nodiscard]] InputView locator(Exec& exec, const Point* among) const {
    return {topology_->cells(),           topology_->fans(), among,
            twin_sides(exec, *topology_), heights_.data(),   chart_.spherical()};
  }

 private:
  Chart chart_;
  std::shared_ptr<const Topology<Exec>> topology_;
  Buffer<Exec, Point> points_;
  Buffer<Exec, double> heights_;
  BowStore<Exec> bows_;
  Buffer<Exec, Point> degrees_;
};

}  // namespace planish::detail
