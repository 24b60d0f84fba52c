// Networks of springs: the mesh's own, and ever coarser ones, whose nodes are clusters of the last one's.
//
// A network has for_each_spring(node, visit(other, stiffness)), where `other` is `none` for a spring to the ground;
// takes_part(node); and id(node), which alone decides the order of any sum.
#pragma once

#include "mesh/reductions.hpp"
#include "smoothing/working_view.hpp"

namespace planish::detail {

using Shift = Vec2<float>;

/// Nodes that have to stay are the ground.
struct MeshNetwork {
  Index count;  ///< of the free nodes; `springs` has the fixed ones and the ghosts too
  Fans fans;
  const Spring* springs;
  const Index* ids;

  [[nodiscard]] PLANISH_INLINE bool takes_part(Index node) const { return springs[node].stiffness > 0; }
  [[nodiscard]] PLANISH_INLINE Index id(Index node) const { return ids[node]; }
  [[nodiscard]] PLANISH_INLINE Shift force(Index node) const { return {springs[node].force_x, springs[node].force_y}; }

  template <class Visit>
  PLANISH_INLINE void for_each_spring(Index node, Visit visit) const {
    const float own = springs[node].stiffness;
    for (Slot slot = fans.begin[node], end = fans.begin[node + 1]; slot < end; ++slot) {
      const Index other = *fans.link(slot);
      const float theirs = springs[other].stiffness;
      // The two ends act in series.
      visit(theirs > 0 ? other : none, theirs > 0 ? own * (2 * theirs / (own + theirs)) : own);
    }
  }
};

struct alignas(8) Link {
  Index other;
  float stiffness;
};

struct ClusterNetwork {
  /// A cluster has six neighbours on average. Springs to any beyond this many are left out.
  static constexpr int most_links = 12;

  struct Cluster {
    Index id;  ///< that of its centre
    int links;
    float ground;  ///< the stiffness of its spring to the ground
  };

  Index count;
  Cluster* clusters;
  Link* links;
  Shift* forces;

  [[nodiscard]] static PLANISH_INLINE bool takes_part(Index /*node*/) { return true; }
  [[nodiscard]] PLANISH_INLINE Index id(Index node) const { return clusters[node].id; }
  [[nodiscard]] PLANISH_INLINE Shift force(Index node) const { return forces[node]; }
  [[nodiscard]] PLANISH_INLINE Link* links_of(Index node) const {
    return links + static_cast<std::size_t>(node) * most_links;
  }

  template <class Visit>
  PLANISH_INLINE void for_each_spring(Index node, Visit visit) const {
    const Cluster cluster = clusters[node];
    for (int k = 0; k < cluster.links; ++k) visit(links_of(node)[k].other, links_of(node)[k].stiffness);
    visit(none, cluster.ground);
  }
};

/// Where following leaders from a node ends: at a centre, which leads itself, at `none`, or beyond the first `count`
/// nodes.
PLANISH_INLINE Index last_leader(const Index* leader, Index count, Index node) {
  while (node != none && node < count && leader[node] != node) node = leader[node];
  return node;
}

}  // namespace planish::detail
