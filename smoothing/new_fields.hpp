// The caller's fields on the smoothed mesh, and how they have changed.
#pragma once

#include <optional>
#include <vector>

#include "smoothing/field_change.hpp"
#include "smoothing/limits/bed.hpp"
#include "smoothing/resample.hpp"

namespace planish::detail {

/// Interpolates fields at the nodes' new places, as the input's cells do.
template <class Exec>
class Resampler {
 public:
  Resampler(Workspace<Exec>& workspace, const Point* plane_points)
      : exec_(workspace.exec),
        input_(workspace.input.topology()),
        sampler_(locate_nodes(exec_, workspace.input, workspace.input.plane_points(), workspace.mesh, plane_points)) {
    if (input_.has_middles()) places_ = locate_in_curved_cells(exec_, workspace.input, sampler_);
  }

  [[nodiscard]] const Sampler& sampler() const { return sampler_; }

  Buffer<Exec, double> operator()(Rows<const double> from, int components, NoData missing,
                                  FieldKind kind = FieldKind::quantity) const {
    const bool classes = kind == FieldKind::classes;
    return input_.has_middles() && !classes
               ? resample_quadratically(exec_, input_, places_.data(), from, components, missing)
               : resample(exec_, sampler_, input_.node_count, from, components, missing, classes);
  }

 private:
  Exec& exec_;
  const Topology<Exec>& input_;
  Sampler sampler_;
  Buffer<Exec, CellPoint> places_;
};

/// With no resampler, fields travel with their nodes, and none is returned. Under Options::assess, also reports how
/// each changed.
template <class Exec>
std::vector<Buffer<Exec, double>> resample_fields(Workspace<Exec>& workspace, const Point* plane_points,
                                                  const Resampler<Exec>* resampler) {
  Exec& exec = workspace.exec;
  const auto nodes = static_cast<Index>(workspace.caller.node_count);
  std::optional<FieldChange<Exec>> change;
  if (workspace.options.assess) change.emplace(workspace, plane_points);
  std::vector<Buffer<Exec, double>> fields;
  for (const FieldView& field : workspace.caller.fields) {
    const NoData missing = workspace.missing_in(field);
    const auto loan = exec.borrow(static_cast<const double*>(field.values), nodes, field.components);
    Rows<const double> result = loan.rows;
    if (resampler != nullptr) {
      fields.push_back((*resampler)(loan.rows, field.components, missing, field.kind));
      result = {fields.back().data(), static_cast<std::size_t>(field.components)};
    }
    if (!change) continue;
    workspace.report.change.fields.push_back(change->of(loan.rows, result, field.components, missing));
    if (&field == bed_of(workspace.caller))
      assess_bed_change(workspace, field, loan.rows, result, *change, plane_points,
                        resampler != nullptr ? &resampler->sampler() : nullptr);
  }
  return fields;
}

}  // namespace planish::detail
