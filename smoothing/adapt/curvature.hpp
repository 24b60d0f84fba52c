// A field's second derivatives, as far as its noise lets them be known.
#pragma once

#include <cmath>
#include <numeric>
#include <string>

#include "mesh/eigenvalues.hpp"
#include "mesh/warn.hpp"
#include "smoothing/adapt/recovery.hpp"
#include "smoothing/no_data.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// White noise bends a field, over one cell, by less than this many times its median roughness at nearly all nodes.
inline constexpr double noise_bend = 3;
/// And by less than this many times that at all of ten million nodes, those at a boundary too.
inline constexpr double sure_bend = 5;
/// A field that waves everywhere is as rough as it is sharp, but bends by more than its noise at this share of the
/// nodes.
inline constexpr double sure_share = 0.25;

struct Bends {
  double sharpest = 0;
  std::int64_t over_noise = 0;

  PLANISH_INLINE void merge(const Bends& other) {
    sharpest = greater(sharpest, other.sharpest);
    over_noise += other.over_noise;
  }
};

struct FieldRange {
  double greatest = 0;  ///< in magnitude
  bool single_precision = true;
  std::int64_t missing_nodes = 0;

  PLANISH_INLINE void merge(const FieldRange& other) {
    greatest = greater(greatest, other.greatest);
    single_precision = single_precision && other.single_precision;
    missing_nodes += other.missing_nodes;
  }
};

/// The median of the values that are not missing, to a fifth. They are under 2^8.
template <class Exec>
double rough_median(Exec& exec, const Buffer<Exec, double>& values) {
  constexpr int bins = 512;
  constexpr int dropped_bits = 50;  // which leaves four bins for each power of two
  const auto first = static_cast<std::int64_t>(bits_of(0x1p8) >> dropped_bits) - bins;
  const double* value = values.data();
  const auto counts = exec.histogram("roughness", values.size(), bins + 1, [=] PLANISH_HD(Index i) {
    const std::int64_t bin = static_cast<std::int64_t>(bits_of(value[i]) >> dropped_bits) - first;
    return finite(value[i]) ? static_cast<int>(lesser<std::int64_t>(greater<std::int64_t>(bin, 0), bins - 1)) : bins;
  });
  std::int64_t below = std::accumulate(counts.begin(), counts.end() - 1, std::int64_t{0}) / 2;
  int bin = 0;
  for (; bin < bins - 1 && below > counts[bin]; ++bin) below -= counts[bin];
  return double_from(static_cast<std::uint64_t>(first + bin + 1) << dropped_bits);
}

/// In units in which the field's greatest magnitude is about 1.
template <class Exec>
struct Curvature {
  Buffer<Exec, Tensor> tensors;  ///< with no negative eigenvalue, summed over the field's components
  bool stands_out = false;
};

/// Adds one component, whose values are near 1 at most. Their array is used up.
template <class Exec>
void add_curvature(Exec& exec, const WorkingView& mesh, const NodeExtent* extent, Buffer<Exec, double> values,
                   double rounding, Curvature<Exec>& curvature) {
  const auto nodes = static_cast<Index>(values.size());
  const auto gradients = exec.template allocate<Point>(nodes);
  const auto roughnesses = exec.template allocate<double>(nodes);
  const double* value = values.data();
  Point* gradient = gradients.data();
  double* rough = roughnesses.data();
  exec.for_each("gradients", nodes, [=] PLANISH_HD(Index node) {
    gradient[node] = recovered_gradient(mesh, node, [&](Index other) { return value[other]; });
  });
  exec.for_each("roughness", nodes,
                [=] PLANISH_HD(Index node) { rough[node] = roughness(mesh, node, value, gradient); });
  const double noise = noise_bend * greater(rough_median(exec, roughnesses), rounding);
  Tensor* sum = curvature.tensors.data();
  const Bends bends = exec.reduce("second derivatives", nodes, Bends{}, [=] PLANISH_HD(Index node, Bends & found) {
    const Tensor absolute = Eigenvalues(recovered_hessian(mesh, node, gradient)).absolute();
    const double bend = contract(absolute, extent[node].spread);
    if (!finite(bend)) return;
    // What is under the noise may be anything up to it. That asks for the cells that there are, and not for ripples.
    sum[node] = sum[node] + Eigenvalues(absolute, extent[node].metric()).clamped(noise / 2);
    found.merge({bend, bend > noise ? 1 : 0});
  });
  curvature.stands_out |=
      bends.sharpest > sure_bend * noise || static_cast<double>(bends.over_noise) > sure_share * nodes;
}

/// Of the caller's field, on the working mesh, which must still be the input.
template <class Exec>
Curvature<Exec> find_curvature(Workspace<Exec>& workspace, const NodeExtent* extent) {
  Exec& exec = workspace.exec;
  const FieldView& field = workspace.caller.adapt;
  const int components = field.components;
  const WorkingView mesh = workspace.mesh.view();
  const Index nodes = workspace.mesh.topology->node_count;
  const Index* ids = workspace.mesh.topology->ids.data();
  const auto loan = exec.borrow(static_cast<const double*>(field.values), nodes, components);
  const Rows<const double> rows = loan.rows;
  const NoData missing = workspace.missing_in(field);
  const auto range = exec.reduce("range of field", nodes, FieldRange{}, [=] PLANISH_HD(Index node, FieldRange & found) {
    bool lacks = false;
    for (int k = 0; k < components && mesh.fans.valence(node) > 0; ++k) {
      const double value = rows[ids[node]][k];
      lacks = lacks || missing(value);
      if (!missing(value)) found.merge({magnitude(value), nearest_float(value) == value, 0});
    }
    found.missing_nodes += lacks ? 1 : 0;
  });
  if (range.missing_nodes > 0) {
    warn(workspace.report, Code::field_has_gaps,
         "the field to adapt to is missing or not finite at " + std::to_string(range.missing_nodes) +
             (range.missing_nodes == 1 ? " node" : " nodes") + ", where it counts as flat");
  }

  Curvature<Exec> curvature{exec.template zeros<Tensor>(nodes)};
  if (!std::isnormal(range.greatest)) return curvature;
  const double unit = power_below(range.greatest);
  for (int k = 0; k < components; ++k) {
    auto values = exec.template allocate<double>(nodes);
    double* value = values.data();
    exec.for_each("gather field", nodes, [=] PLANISH_HD(Index node) {
      const double given = rows[ids[node]][k];
      value[node] = missing(given) ? not_a_number : given / unit;
    });
    add_curvature(exec, mesh, extent, std::move(values), range.single_precision ? 0x1p-23 : 0x1p-46, curvature);
  }
  return curvature;
}

}  // namespace planish::detail
