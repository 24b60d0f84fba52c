// Finds the moved nodes in the input mesh, and interpolates fields there.
#pragma once

#include "mesh/locate.hpp"
#include "mesh/reductions.hpp"
#include "mesh/topology.hpp"

namespace planish::detail {

/// Gives each node that can move one of its own triangles.
template <class Exec>
void start_homes(Exec& exec, const Fans& fans, Index free_nodes, Index* homes) {
  exec.for_each("start homes", free_nodes,
                [=] PLANISH_HD(Index node) { homes[node] = Background::triangle_at(fans.corners[fans.begin[node]]); });
}

/// Sets each free node's home to the input triangle that holds `points[node]`, or to one nearby if none does.
template <class Exec>
void find_homes(Exec& exec, const Background& input, const Fans& fans, Index free_nodes, const Point* points,
                Index* homes) {
  auto lost = exec.filter("find homes", free_nodes, [=] PLANISH_HD(Index node) {
    const Spot spot = input.search(homes[node], points[node]);
    homes[node] = spot.triangle;
    return spot.within(Background::edge_slack) ? none : node;
  });
  // A hole was in the way. But a node can see its neighbours, so it tries again from their homes.
  for (std::size_t before = free_nodes + 1; lost.size() > 0 && lost.size() < before;) {
    before = lost.size();
    const Index* listed = lost.data();
    const auto retries = exec.template allocate<Index>(before);
    Index* retry = retries.data();
    auto still_lost = exec.filter("find homes again", before, [=] PLANISH_HD(Index i) {
      Index found = none;
      fans.for_each_neighbour(listed[i], [&](Index other) {
        if (found != none) return;
        const Index start =
            other < free_nodes ? homes[other] : Background::triangle_at(fans.corners[fans.begin[other]]);
        const Spot spot = input.search(start, points[listed[i]]);
        if (spot.within(Background::edge_slack)) found = spot.triangle;
      });
      retry[i] = found;
      return found == none ? listed[i] : none;
    });
    exec.for_each("adopt homes", before, [=] PLANISH_HD(Index i) {
      if (retry[i] != none) homes[listed[i]] = retry[i];
    });
    lost = std::move(still_lost);
  }
}

/// Where the nodes have gone, for interpolating arrays that are in the caller's order.
struct Sampler {
  Background input;
  const Point* points;
  const Index* homes;
  const Index* order;
  Index free_nodes;
};

/// `to` must already hold a copy of `from`: only the nodes that moved are written.
template <class Exec>
void resample(Exec& exec, const Sampler& sampler, Rows<const double> from, Rows<double> to, int components) {
  exec.for_each("resample", sampler.free_nodes, [=] PLANISH_HD(Index node) {
    if (same(sampler.points[node], sampler.input.points[node])) return;
    const Spot spot = sampler.input.spot_in(sampler.homes[node], sampler.points[node]);
    const double* own = from[sampler.order[node]];
    const double* a = from[sampler.order[spot.node[0]]];
    const double* b = from[sampler.order[spot.node[1]]];
    const double* c = from[sampler.order[spot.node[2]]];
    for (int k = 0; k < components; ++k) {
      // A NaN marks missing data: it stays where it was, and does not spread.
      const double value = spot.blend(a[k], b[k], c[k]);
      to[sampler.order[node]][k] = finite(value) && finite(own[k]) ? value : own[k];
    }
  });
}

}  // namespace planish::detail
