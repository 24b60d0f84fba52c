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

template <class Exec>
struct DriftShares {
  Buffer<Exec, double> of_nodes;  ///< for each free node, its greatest drift as a share of its field's limit
  bool beyond = false;            ///< some drift is too great
};

/// Also flags Workspace::unflipped at the ends of the lost edges that drift too far.
template <class Exec>
DriftShares<Exec> find_drift_shares(Workspace<Exec>& workspace) {
  Exec& exec = workspace.exec;
  const auto nodes = static_cast<Index>(workspace.caller.node_count);
  const PlanePoints<Exec> plane(workspace);
  const Sampler sampler =
      locate_nodes(exec, workspace.input, workspace.input.plane_points(), workspace.mesh, plane.data());
  const Drift drift = drift_of(workspace, sampler);
  DriftShares<Exec> shares{exec.template zeros<double>(sampler.free_nodes)};
  if (drift.flipped && workspace.unflipped.size() == 0) workspace.unflipped = exec.template zeros<std::uint8_t>(nodes);
  double* share = shares.of_nodes.data();
  std::uint8_t* unflipped = workspace.unflipped.data();
  for (const FieldView& view : workspace.caller.fields) {
    const double limit = view.max_change;
    if (limit == 0) continue;
    const NoData missing = workspace.missing_in(view);
    const auto loan = exec.borrow(static_cast<const double*>(view.values), nodes, view.components);
    const auto values =
        resample(exec, sampler, nodes, loan.rows, view.components, missing, view.kind == FieldKind::classes);
    const Resampled field{
        loan.rows, {values.data(), static_cast<std::size_t>(view.components)}, view.components, missing};
    shares.beyond |= 0 < count_where(exec, "drift shares", nodes, [=] PLANISH_HD(Index node) {
                       double most = 0;
                       if (node < sampler.free_nodes)
                         most = share[node] = greater(share[node], drift.at_node(node, field) / limit);
                       drift.for_each_lost_edge(node, field, [&](double change) {
                         if (change > tethering::near * limit) unflipped[drift.ids[node]] = 1;
                         most = greater(most, change / limit);
                       });
                       return most > tethering::allowed;
                     });
  }
  return shares;
}

/// Returns whether the working mesh keeps all limits. If not, shortens Workspace::tethers.
template <class Exec>
bool keeps_fields_or_tethers(Workspace<Exec>& workspace, int attempt) {
  if (!has_limits(workspace.caller)) return true;
  const DriftShares<Exec> shares = find_drift_shares(workspace);
  if (!shares.beyond) return true;
  const double* share = shares.of_nodes.data();
  const bool first = workspace.tethers.size() == 0;
  if (first) workspace.tethers = workspace.exec.template allocate<double>(shares.of_nodes.size());
  double* tethers = workspace.tethers.data();
  const WorkingView mesh = workspace.mesh.view();
  const Positions input = workspace.input.positions();
  workspace.exec.for_each("tethers", shares.of_nodes.size(), [=] PLANISH_HD(Index node) {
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
