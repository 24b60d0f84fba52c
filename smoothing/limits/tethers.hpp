// Keeps FieldView::max_change. The mesh is smoothed, and if a field has changed too much, smoothed again from the input
// with each node tethered to it. A node's drift grows about as its move, which tells how long its tether can be.
#pragma once

#include "smoothing/limits/drift.hpp"
#include "smoothing/plane_points.hpp"

namespace planish::detail {

namespace tethering {
/// The share of the limit that a tether is cut for, and the one from which it is cut again. The rest is for what the
/// neighbours' moves add, and for rounding.
inline constexpr double aim = 0.7;
inline constexpr double near = 0.85;
inline constexpr double allowed = 0.999;
/// After so many attempts, a node that still drifts too far stays where it is.
inline constexpr int gentle_attempts = 3;
inline constexpr int most_attempts = 16;
}  // namespace tethering

/// For each free node, its greatest drift as a share of its field's limit.
template <class Exec>
Buffer<Exec, double> drift_shares(Workspace<Exec>& workspace) {
  Exec& exec = workspace.exec;
  const auto nodes = static_cast<Index>(workspace.caller.node_count);
  const PlanePoints<Exec> plane(workspace);
  const Sampler sampler =
      locate_nodes(exec, workspace.input, workspace.input.plane_points(), workspace.mesh, plane.data());
  const LocatedOrigins<Exec> located = locate_origins(workspace, sampler);
  const Origins origins = located.view;
  auto shares = exec.template zeros<double>(sampler.free_nodes);
  double* share = shares.data();
  for (const FieldView& field : workspace.caller.fields) {
    if (field.max_change == 0) continue;
    const NoData missing{workspace.options.no_data, field.fill_value};
    const auto loan = exec.borrow(static_cast<const double*>(field.values), nodes, field.components);
    const auto values =
        resample(exec, sampler, nodes, loan.rows, field.components, missing, field.kind == FieldKind::classes);
    const Rows<const double> before = loan.rows, after{values.data(), static_cast<std::size_t>(field.components)};
    exec.for_each("drift", sampler.free_nodes, [=] PLANISH_HD(Index node) {
      share[node] =
          greater(share[node], origins.drift(node, before, after, field.components, missing) / field.max_change);
    });
    exec.finish();
  }
  return shares;
}

/// Returns whether the working mesh keeps all limits. If not, shortens Workspace::tethers.
template <class Exec>
bool keeps_fields_or_tethers(Workspace<Exec>& workspace, int attempt) {
  if (!has_limits(workspace.caller)) return true;
  Exec& exec = workspace.exec;
  const auto shares = drift_shares(workspace);
  const double* share = shares.data();
  if (greatest_magnitude(exec, "greatest drift", shares.size(), [=] PLANISH_HD(Index node) { return share[node]; }) <=
      tethering::allowed)
    return true;
  const bool first = workspace.tethers.size() == 0;
  if (first) workspace.tethers = exec.template allocate<double>(shares.size());
  double* tethers = workspace.tethers.data();
  const WorkingView mesh = workspace.mesh.view();
  const Positions input = workspace.input.positions();
  exec.for_each("tethers", shares.size(), [=] PLANISH_HD(Index node) {
    double& tether = tethers[mesh.input_node(node)];
    if (first) tether = infinity;
    if (!(share[node] > (first ? 0 : tethering::near))) return;
    const double move = length(mesh.positions()[node] - input[mesh.input_node(node)]);
    const bool stays = attempt >= tethering::gentle_attempts && share[node] > tethering::allowed;
    tether = stays ? 0 : move * tethering::aim / share[node];
  });
  return false;
}

}  // namespace planish::detail
