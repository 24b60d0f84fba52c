// Joins the nodes of a network into clusters, which make the next one.
#pragma once

#include "smoothing/coarse/network.hpp"

namespace planish::detail {

/// A node joins no neighbour by a spring that is this much softer than its stiffest, so stiff parts move as one.
inline constexpr float weak_spring = 0.25F;
/// Between two clusters, a shift that is meant to be smooth makes one jump. The springs there resist that more than
/// they would the same change spread over a cluster's width, by about the width in nodes.
inline constexpr float cluster_width = 1.8F;

/// Which nodes of the finer level each cluster has.
template <class Exec>
struct Clustering {
  Buffer<Exec, Index> cluster_of;  ///< for each finer node; `none` if it has no neighbour to join
  Buffer<Exec, Slot> begin;        ///< of each cluster's members
  Buffer<Exec, Index> members;     ///< its centre first

  [[nodiscard]] std::size_t count() const { return begin.size() - 1; }
};

template <class Exec>
struct Level : Clustering<Exec> {
  Buffer<Exec, ClusterNetwork::Cluster> clusters;
  Buffer<Exec, Link> links;
  Buffer<Exec, Shift> forces;

  [[nodiscard]] ClusterNetwork network() const {
    return {static_cast<Index>(clusters.size()), clusters.data(), links.data(), forces.data()};
  }
};

template <class Network>
PLANISH_INLINE std::uint32_t rank_of(const Network& network, Index node, std::uint32_t salt) {
  return scramble(static_cast<std::uint32_t>(network.id(node)) + salt);
}

/// The node or its neighbour, whichever ranks first; `none` if it has no neighbour.
template <class Network>
PLANISH_INLINE Index leader_of(const Network& network, Index node, std::uint32_t salt) {
  if (!network.takes_part(node)) return none;
  float stiffest = 0;
  network.for_each_spring(
      node, [&](Index other, float stiffness) { stiffest = greater(stiffest, other != none ? stiffness : 0); });
  Index leader = stiffest > 0 ? node : none;
  std::uint32_t first = rank_of(network, node, salt);
  network.for_each_spring(node, [&](Index other, float stiffness) {
    if (other == none || !(stiffness > weak_spring * stiffest)) return;
    const std::uint32_t rank = rank_of(network, other, salt);
    leader = rank < first ? other : leader;
    first = lesser(first, rank);
  });
  return leader;
}

/// Each node follows its leader, and that its own, to a centre, which leads itself. That makes clusters of seven or so,
/// with no colouring and no rounds. `salt` picks one such clustering of many.
template <class Exec, class Network>
Level<Exec> gather_clusters(Exec& exec, const Network& fine, std::uint32_t salt) {
  const auto leaders = exec.template allocate<Index>(fine.count);
  const auto numbers = exec.template allocate<Slot>(fine.count + 1);
  Index* leader = leaders.data();
  Slot* number = numbers.data();
  exec.for_each("leaders", numbers.size(), [=] PLANISH_HD(Index node) {
    if (node < fine.count) leader[node] = leader_of(fine, node, salt);
    number[node] = node < fine.count && leader[node] == node ? 1 : 0;
  });
  const std::size_t count = exec.scan(numbers);

  Level<Exec> level;
  level.cluster_of = exec.template allocate<Index>(fine.count);
  level.begin = exec.template zeros<Slot>(count + 1);
  level.members = exec.template allocate<Index>(fine.count);
  const auto arrivals = exec.template allocate<Slot>(fine.count);
  Index* cluster_of = level.cluster_of.data();
  Slot* begin = level.begin.data();
  Index* members = level.members.data();
  Slot* arrival = arrivals.data();
  exec.for_each("find centres", fine.count, [=] PLANISH_HD(Index node) {
    Index centre = node;
    while (centre != none && leader[centre] != centre) centre = leader[centre];
    cluster_of[node] = centre != none ? static_cast<Index>(number[centre]) : none;
    if (centre != none) arrival[node] = atomic_add(begin + number[centre], 1U);
  });
  exec.scan(level.begin);
  exec.for_each("list members", fine.count, [=] PLANISH_HD(Index node) {
    if (cluster_of[node] != none) members[begin[cluster_of[node]] + arrival[node]] = node;
  });
  exec.for_each("rank members", count, [=] PLANISH_HD(Index cluster) {
    for (Slot next = begin[cluster] + 1; next < begin[cluster + 1]; ++next) {
      const Index node = members[next];
      const std::uint32_t rank = rank_of(fine, node, salt);
      Slot to = next;
      for (; to > begin[cluster] && rank < rank_of(fine, members[to - 1], salt); --to) members[to] = members[to - 1];
      members[to] = node;
    }
  });
  return level;
}

template <class Exec, class Network>
Level<Exec> coarsen(Exec& exec, const Network& fine, std::uint32_t salt) {
  Level<Exec> level = gather_clusters(exec, fine, salt);
  const std::size_t count = level.count();
  level.clusters = exec.template allocate<ClusterNetwork::Cluster>(count);
  level.links = exec.template allocate<Link>(count * ClusterNetwork::most_links);
  level.forces = exec.template allocate<Shift>(count);
  const ClusterNetwork coarse = level.network();
  const Index* cluster_of = level.cluster_of.data();
  const Slot* begin = level.begin.data();
  const Index* members = level.members.data();
  exec.for_each("link clusters", count, [=] PLANISH_HD(Index cluster) {
    ClusterNetwork::Cluster own{fine.id(members[begin[cluster]]), 0, 0};
    constexpr float softening = 1 / cluster_width;
    Link links[ClusterNetwork::most_links];  // searched often, which in the level's own array is slow on a GPU
    for (Slot member = begin[cluster]; member < begin[cluster + 1]; ++member) {
      fine.for_each_spring(members[member], [&](Index node, float stiffness) {
        const Index other = node != none ? cluster_of[node] : none;
        if (other == none) own.ground += softening * stiffness;
        if (other == none || other == cluster) return;
        int k = 0;
        while (k < own.links && links[k].other != other) ++k;
        if (k == ClusterNetwork::most_links) return;
        if (k == own.links) links[own.links++] = {other, 0};
        links[k].stiffness += softening * stiffness;
      });
    }
    coarse.clusters[cluster] = own;
    for (int k = 0; k < own.links; ++k) coarse.links_of(cluster)[k] = links[k];
  });
  return level;
}

}  // namespace planish::detail
