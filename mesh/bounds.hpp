// The box that holds the caller's points.
#pragma once

#include <algorithm>

#include "mesh/caller.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

struct Bounds {
  double low[3] = {infinity, infinity, infinity};
  double high[3] = {-infinity, -infinity, -infinity};
  Index not_finite = last_index;

  PLANISH_INLINE void merge(const Bounds& other) {
    for (int k = 0; k < 3; ++k) {
      low[k] = lesser(low[k], other.low[k]);
      high[k] = greater(high[k], other.high[k]);
    }
    not_finite = lesser(not_finite, other.not_finite);
  }
  [[nodiscard]] double extent(int axis) const { return high[axis] / 2 - low[axis] / 2; }
  [[nodiscard]] double farthest(int axis) const { return std::max(-low[axis], high[axis]); }

  /// The axis across the mesh, or -1. The slack is a few roundings of a single-precision file.
  [[nodiscard]] int flat_axis() const {
    int thinnest = 2;
    for (const int axis : {1, 0}) thinnest = extent(axis) < extent(thinnest) ? axis : thinnest;
    return extent(thinnest) <= 1e-6 * std::max({extent(0), extent(1), extent(2)}) ? thinnest : -1;
  }
};

/// Over all nodes, or over those flagged in `only`.
template <class Exec>
Bounds bounds_of(Exec& exec, const MeshView& mesh, Rows<double> points, const std::uint8_t* only) {
  const int dimension = mesh.dimension;
  return exec.reduce("bounds", mesh.node_count, Bounds{}, [=] PLANISH_HD(Index node, Bounds & bounds) {
    if (only != nullptr && only[node] == 0) return;
    const double* p = points[node];
    const double z = dimension == 3 ? p[2] : 0.0;
    const bool sound = finite(p[0]) && finite(p[1]) && finite(z);
    bounds.merge({{p[0], p[1], z}, {p[0], p[1], z}, sound ? last_index : node});
  });
}

/// Flags the nodes that the caller's cells use.
template <class Exec>
Buffer<Exec, std::uint8_t> used_nodes(Exec& exec, const MeshView& mesh) {
  const BorrowedIntegers<Exec> connectivity(exec, mesh.connectivity);
  auto flags = exec.template zeros<std::uint8_t>(mesh.node_count);
  const auto nodes = static_cast<std::int64_t>(mesh.node_count);
  const IntegerView node_at = connectivity.view();
  std::uint8_t* used = flags.data();
  exec.for_each("used nodes", mesh.connectivity.size(), [=] PLANISH_HD(Index i) {
    if (node_at[i] >= 0 && node_at[i] < nodes) atomic_store(used + node_at[i], 1);
  });
  return flags;
}

/// The same from a topology, for when the caller's cells may be gone.
template <class Exec>
Buffer<Exec, std::uint8_t> used_nodes(Exec& exec, const Topology<Exec>& topology) {
  auto flags = exec.template allocate<std::uint8_t>(topology.node_count);
  const Fans fans = topology.fans();
  const Index* ids = topology.ids.data();
  std::uint8_t* used = flags.data();
  exec.for_each("used nodes", topology.node_count,
                [=] PLANISH_HD(Index node) { used[ids[node]] = fans.valence(node) > 0 ? 1 : 0; });
  const CellTable cells = topology.cells();
  const Middles middles = topology.middles();
  exec.for_each("used middles", topology.has_middles() ? cells.count : 0, [=] PLANISH_HD(Index cell) {
    middles.for_each(cells, cell, [&](Index id) { atomic_store(used + id, 1); });
  });
  return flags;
}

}  // namespace planish::detail
