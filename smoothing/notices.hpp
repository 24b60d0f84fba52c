// What setting a mesh up has to tell, at every call that is made on it.
#pragma once

#include <vector>

#include "mesh/features.hpp"
#include "mesh/unmerged.hpp"

namespace planish::detail {

/// No mesher makes a surface with more than this share of sharp edges.
inline constexpr double telling_feature_share = 0.5;

template <class Exec>
Diagnostic notice_of_left_out(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology) {
  const CellTable cells = topology.cells();
  const Index first =
      first_where(exec, "left out", cells.count, [=] PLANISH_HD(Index cell) { return cells.is_left_out(cell); });
  const std::string others =
      topology.left_out > 1 ? " and " + std::to_string(topology.left_out - 1) + " more have " : " has ";
  return {Code::cells_left_out, cell_name(mesh, first) + others +
                                    (topology.has_middles() ? "quarter points, as at the tip of a crack"
                                                            : "five sides or more, and a flat or reflex corner") +
                                    "; such cells stay as they are, and are left out of the figures"};
}

/// Needs a coloured topology.
template <class Exec>
std::vector<Diagnostic> find_notices(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology,
                                     const CallerPoints& points) {
  std::vector<Diagnostic> found;
  if (const auto unmerged = find_unmerged(exec, mesh, topology, points)) found.push_back(*unmerged);
  if (topology.left_out > 0) found.push_back(notice_of_left_out(exec, mesh, topology));
  if (const double share = points.chart.faceted() ? feature_share(exec, topology) : 0; share > telling_feature_share) {
    found.push_back({Code::mostly_features, "the mesh is a curved surface, and " +
                                                std::to_string(std::lround(100 * share)) +
                                                "% of its edges are sharp, so few nodes can move"});
  }
  return found;
}

}  // namespace planish::detail
