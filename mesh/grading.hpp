// How the local cell size differs between two states of a mesh.
#pragma once

#include <utility>

#include "mesh/quantile.hpp"
#include "mesh/series.hpp"
#include "mesh/statistics.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// Each halves the way to the neighbours' mean. Four reach about two rings, so that removing noise is no change.
inline constexpr int size_averagings = 4;
/// The share of the nodes that a mesh's change of size speaks for. The rest leaves room to mend bad cells.
inline constexpr double size_change_share = 0.99;

/// The edges at each node, weighted by the number of their cells.
struct NodeEdges {
  CellTable cells;
  Fans fans;
  const Role* roles;

  /// Calls visit(other end, weight).
  template <class Visit>
  PLANISH_INLINE void for_each(Index node, Visit visit) const {
    if (roles[node] == Role::free) {
      // The fan is closed, so its links have every edge, and the cells need not be read.
      for (Slot slot = fans.begin[node]; slot < fans.begin[node + 1]; ++slot) {
        if (*fans.link(slot) != none) visit(*fans.link(slot), 2.0);
      }
      return;
    }
    fans.for_each_corner(node, [&](Index corner) {
      const Wedge wedge = cells.wedge(corner);
      visit(wedge.next, 1.0);
      visit(wedge.previous, 1.0);
    });
  }

  [[nodiscard]] PLANISH_INLINE double mean_length(Index node, const Positions& positions) const {
    double sum = 0;
    double weights = 0;
    for_each(node, [&](Index other, double weight) {
      sum += weight * positions.distance(node, other);
      weights += weight;
    });
    return weights > 0 ? sum / weights : 0.0;
  }
};

/// Is 0 if either size is, as at a node in no cell.
PLANISH_INLINE double log_ratio(double now, double was) {
  const double factor = greater(now, was) / lesser(now, was);
  if (!finite(factor)) return 0;
  return now < was ? -logarithm(factor) : logarithm(factor);
}

/// For each node, the logarithm of the factor by which its edges grew, averaged over its surroundings. Node n was
/// old_nodes[n] in the old topology, or n if that is null.
template <class Exec>
Buffer<Exec, double> log_size_changes(Exec& exec, const Topology<Exec>& old, const Positions& before,
                                      const Index* old_nodes, const Topology<Exec>& topology, const Positions& after) {
  const NodeEdges old_edges{old.cells(), old.fans(), old.roles.data()};
  const NodeEdges edges{topology.cells(), topology.fans(), topology.roles.data()};
  auto changes = exec.template allocate<double>(topology.node_count);
  auto averaged = exec.template allocate<double>(topology.node_count);
  double* change = changes.data();
  exec.for_each("size changes", changes.size(), [=] PLANISH_HD(Index node) {
    change[node] = log_ratio(edges.mean_length(node, after),
                             old_edges.mean_length(old_nodes != nullptr ? old_nodes[node] : node, before));
  });
  topology.halo.share(exec, change);
  for (int pass = 0; pass < size_averagings; ++pass) {
    const double* from = changes.data();
    double* to = averaged.data();
    exec.for_each("average size changes", changes.size(), [=] PLANISH_HD(Index node) {
      double sum = 0;
      double weights = 0;
      edges.for_each(node, [&](Index other, double weight) {
        sum += weight * from[other];
        weights += weight;
      });
      to[node] = weights > 0 ? (from[node] + sum / weights) / 2 : 0.0;
    });
    topology.halo.share(exec, to);
    std::swap(changes, averaged);
  }
  return changes;
}

/// The factor, up or down, that `size_change_share` of the nodes in cells stay within. Takes `log_size_changes`.
template <class Exec>
double size_change_factor(Exec& exec, const Topology<Exec>& topology, const double* changes) {
  const Fans fans = topology.fans();
  const OwnNodes own = topology.own();
  const auto used = exec.filter("nodes in cells", topology.node_count,
                                [=] PLANISH_HD(Index node) { return fans.size(node) > 0 && own(node) ? node : none; });
  const auto count = static_cast<Index>(used.size());
  const auto magnitudes = exec.template allocate<double>(count);
  const Index* listed = used.data();
  double* size = magnitudes.data();
  exec.for_each("magnitudes", count, [=] PLANISH_HD(Index i) { size[i] = magnitude(changes[listed[i]]); });
  return exponential(quantile(exec, size, count, quality_histogram(exec, size, count),
                              merged(exec.seams, Count{count}).value, size_change_share));
}

/// The same as comparing size_change_factor with `factor`, without the cost of a quantile.
template <class Exec>
bool sizes_within(Exec& exec, const Topology<Exec>& topology, const double* change, double factor) {
  const double limit = logarithm(factor);
  const Fans fans = topology.fans();
  const OwnNodes own = topology.own();
  const auto beyond = count_where(exec, "changed sizes", topology.node_count,
                                  [=] PLANISH_HD(Index node) { return magnitude(change[node]) > limit && own(node); });
  if (beyond == 0) return true;
  const auto used = count_where(exec, "nodes in cells", topology.node_count,
                                [=] PLANISH_HD(Index node) { return fans.size(node) > 0 && own(node); });
  return static_cast<double>(beyond) <= (1 - size_change_share) * static_cast<double>(used - 1);
}

}  // namespace planish::detail
