// What setting a mesh up has to tell, at every call that is made on it.
#pragma once

#include <vector>

#include "mesh/features.hpp"
#include "mesh/unmerged.hpp"

namespace planish::detail {

/// A part made of cells that are each sharp against most others is no surface that was meant.
inline constexpr double telling_feature_share = 0.5;

/// Needs a coloured topology.
template <class Exec>
std::vector<Diagnostic> find_notices(Exec& exec, const MeshView& mesh, const Topology<Exec>& topology,
                                     const CallerPoints& points) {
  std::vector<Diagnostic> found;
  if (const auto unmerged = find_unmerged(exec, mesh, topology, points)) found.push_back(*unmerged);
  if (const Index count = topology.left_out; count > 0) {
    const bool one = count == 1;
    found.push_back(
        {Code::cells_left_out,
         std::to_string(count) +
             (topology.has_middles()
                  ? (one ? " cell has" : " cells have") + std::string(" quarter points, as at the tip of a crack")
                  : (one ? " polygon has" : " polygons have") + std::string(" a flat or reflex corner")) +
             "; such cells stay as they are, and are left out of the figures"});
  }
  if (const double share = points.chart.curved() ? feature_share(exec, topology) : 0; share > telling_feature_share) {
    found.push_back({Code::mostly_features, "the mesh is a curved surface, and " +
                                                std::to_string(std::lround(100 * share)) +
                                                "% of its edges are sharp, so few nodes can move"});
  }
  return found;
}

}  // namespace planish::detail
