// How much of a field's integral resampling gains or loses.
#pragma once

#include <algorithm>
#include <cmath>

#include "smoothing/curved/interpolate.hpp"
#include "smoothing/no_data.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// Each node's weight in the integral of a field that is interpolated as `resample` does it. In the caller's order.
template <class Exec>
Buffer<Exec, double> node_weights(Exec& exec, const Topology<Exec>& topology, const Positions& positions,
                                  const Bows& bows, bool lonlat) {
  if (topology.has_middles()) return quadratic_weights(exec, topology, positions.points, bows);
  const CellTable cells = topology.cells();
  const Fans fans = topology.fans();
  const Index* ids = topology.ids.data();
  const OwnNodes own = topology.own();
  auto weights = exec.template allocate<double>(topology.node_count);
  double* weight = weights.data();
  exec.for_each("node weights", weights.size(), [=] PLANISH_HD(Index node) {
    double area = 0;
    fans.for_each_corner(node, [&](Index corner) {
      const Index cell = cells.cell_of(corner);
      const int place = cells.place_of(corner);
      for (int k = 2; k < cells.size(cell); ++k) {
        if (place != 0 && place != k - 1 && place != k) continue;
        const Vector3 twice = cells.fan_normal(cell, k, positions);
        area += (positions.curved() ? length(twice) : cells.is_reversed(cell) ? -twice.z : twice.z) / 2;
      }
    });
    if (!own(node)) area = 0;
    weight[ids[node]] = lonlat && area != 0 ? area * cosine_of_degrees(positions.points[node].y) / 3 : area / 3;
  });
  return weights;
}

struct IntegralSums {
  FixedSum value, size;    ///< of the field and of its magnitude
  FixedSum area, covered;  ///< of all nodes, and of those that have data

  PLANISH_INLINE void merge(const IntegralSums& other) {
    value.merge(other.value);
    size.merge(other.size);
    area.merge(other.area);
    covered.merge(other.covered);
  }
};

struct Integral {
  double value = 0;
  double size = 0;  ///< of the field's magnitude
};

/// Missing data counts as the mean of the rest, so that moving its edge is no change.
template <class Exec>
Integral integrate(Exec& exec, const Buffer<Exec, double>& weights, Rows<const double> column, NoData missing) {
  const auto nodes = static_cast<Index>(weights.size());
  const double* weight = weights.data();
  const double heaviest =
      greatest_magnitude(exec, "heaviest node", nodes, [=] PLANISH_HD(Index i) { return weight[i]; });
  const double largest = greatest_magnitude(exec, "largest term", nodes, [=] PLANISH_HD(Index i) {
    return missing(*column[i]) ? 0.0 : weight[i] / heaviest * *column[i];
  });
  if (!(heaviest > 0 && largest > 0)) return {};
  const auto own = exec.reduce("integral", nodes, IntegralSums{}, [=] PLANISH_HD(Index i, IntegralSums & found) {
    const double share = weight[i] / heaviest;
    found.area.add(share);
    if (missing(*column[i])) return;
    const double term = share * *column[i] / largest;
    found.covered.add(share);
    found.value.add(term);
    found.size.add(magnitude(term));
  });
  const IntegralSums sums = merged(exec.seams, own);
  const double unit = heaviest * largest * (sums.covered.steps != 0 ? sums.area.value() / sums.covered.value() : 1);
  return {unit * sums.value.value(), unit * sums.size.value()};
}

/// Compares fields on the input with their resampled values on the working mesh.
template <class Exec>
class FieldChange {
 public:
  FieldChange(Workspace<Exec>& workspace, const Point* plane_points)
      : exec_(workspace.exec),
        before_(node_weights(
            exec_, workspace.input.topology(),
            projected(workspace) ? Positions{workspace.input.plane_points()} : workspace.baseline().positions(),
            workspace.input.bows(), projected(workspace))),
        after_(node_weights(exec_, *workspace.mesh.topology, {plane_points, workspace.mesh.heights.data()},
                            workspace.mesh.view().bows, projected(workspace))) {}

  /// Relative to the integral of the field's magnitude, since its own may be zero. Of several components, the one
  /// that changes most is held against the largest.
  [[nodiscard]] double of(Rows<const double> before, Rows<const double> after, int components, NoData missing) const {
    double change = 0;
    double size = 0;
    for (int k = 0; k < components; ++k) {
      const Integral was = integrate(exec_, before_, {before.data + k, before.stride}, missing);
      const Integral now = integrate(exec_, after_, {after.data + k, after.stride}, missing);
      if (std::abs(now.value - was.value) > std::abs(change)) change = now.value - was.value;
      size = std::max(size, was.size);
    }
    return size > 0 ? change / size : 0;
  }

 private:
  static bool projected(const Workspace<Exec>& workspace) { return workspace.input.chart().projected(); }

  Exec& exec_;
  Buffer<Exec, double> before_, after_;
};

}  // namespace planish::detail
