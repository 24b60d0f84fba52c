// Joins the nodes of a network into clusters, which make the next one.
#pragma once

#include "smoothing/coarse/guests.hpp"

namespace planish::detail {

/// A node joins no neighbour by a spring that is this much softer than its stiffest, so stiff parts move as one.
inline constexpr float weak_spring = 0.25F;
/// Between two clusters, a shift that is meant to be smooth makes one jump. The springs there resist that more than
/// they would the same change spread over a cluster's width, by about the width in nodes.
inline constexpr float cluster_width = 1.8F;

/// Which nodes of the finer level each cluster has.
template <class Exec>
struct Clustering {
  Index finer_nodes = 0;
  Buffer<Exec, Index> cluster_of;  ///< for each finer row and guest; `none` if it has no neighbour to join
  Buffer<Exec, Slot> begin;        ///< of each cluster's members
  Buffer<Exec, Index> members;     ///< its centre first

  [[nodiscard]] std::size_t count() const { return begin.size() - 1; }
};

template <class Exec>
struct Level : Clustering<Exec> {
  Buffer<Exec, ClusterNetwork::Cluster> clusters;
  Buffer<Exec, Link> links;
  Buffer<Exec, Shift> forces;
  Index rows = 0;  ///< the clusters, and their ghosts
  Halo<Exec> halo;
  Guests<Exec> guests;

  [[nodiscard]] ClusterNetwork network() const {
    return {static_cast<Index>(this->count()), clusters.data(), links.data(), forces.data()};
  }
};

/// The finer network's nodes and the guests, whose springs here lead to clusters.
template <class Network>
struct Members {
  Network fine;
  GuestView guests;
  const Index* cluster_of;

  [[nodiscard]] PLANISH_INLINE Index id(Index member) const {
    return member < guests.first ? fine.id(member) : guests.ids[member - guests.first];
  }
  template <class Visit>
  PLANISH_INLINE void for_each_spring(Index member, Visit visit) const {
    if (member < guests.first) {
      return fine.for_each_spring(
          member, [&](Index node, float stiffness) { visit(node != none ? cluster_of[node] : none, stiffness); });
    }
    const Slot* begin = guests.begin + (member - guests.first);
    for (Slot slot = begin[0]; slot < begin[1]; ++slot)
      visit(guests.springs[slot].other, guests.springs[slot].stiffness);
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

/// In no particular order.
template <class Exec>
void list_members(Exec& exec, Level<Exec>& level) {
  const Index nodes = level.finer_nodes, first_guest = level.guests.first;
  const auto own_clusters = static_cast<Slot>(level.count());
  level.members = exec.template allocate<Index>(nodes + level.guests.ids.size());
  const auto arrivals = exec.template allocate<Slot>(level.members.size());
  const Index* cluster_of = level.cluster_of.data();
  Slot* begin = level.begin.data();
  Index* members = level.members.data();
  Slot* arrival = arrivals.data();
  for (const bool counting : {true, false}) {
    exec.for_each("list members", arrivals.size(), [=] PLANISH_HD(Index i) {
      const Index member = i < nodes ? i : first_guest + (i - nodes);
      const auto cluster = static_cast<Slot>(cluster_of[member]);
      if (cluster >= own_clusters) return;
      if (counting) {
        arrival[i] = atomic_add(begin + cluster, 1U);
      } else {
        members[begin[cluster] + arrival[i]] = member;
      }
    });
    if (counting) exec.scan(level.begin);
  }
}

/// Only ids of over 32 bits can tie.
template <class Exec, class Network>
void rank_members(Exec& exec, const Members<Network>& all, const Level<Exec>& level, std::uint32_t salt) {
  const Slot* begin = level.begin.data();
  Index* members = level.members.data();
  exec.for_each("rank members", level.count(), [=] PLANISH_HD(Index cluster) {
    const auto key_of = [&](Index member) { return std::uint64_t{rank_of(all, member, salt)} << 32U | member; };
    for (Slot next = begin[cluster] + 1; next < begin[cluster + 1]; ++next) {
      const Index member = members[next];
      const std::uint64_t key = key_of(member);
      Slot to = next;
      for (; to > begin[cluster] && key < key_of(members[to - 1]); --to) members[to] = members[to - 1];
      members[to] = member;
    }
  });
}

/// Each node follows its leader, and that its own, to a centre, which leads itself. That makes clusters of seven or so,
/// with no colouring and no rounds. `salt` picks one such clustering of many.
template <class Exec, class Network>
Level<Exec> gather_clusters(Exec& exec, const Network& fine, const NetworkRows<Exec>& rows, std::uint32_t salt) {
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
  level.finer_nodes = fine.count;
  level.rows = static_cast<Index>(count);
  level.begin = exec.template zeros<Slot>(count + 1);
  if (exec.seams != nullptr) {
    cluster_across_seams(exec, fine, rows, leader, number, level);
  } else {
    level.cluster_of = exec.template allocate<Index>(fine.count);
    Index* cluster_of = level.cluster_of.data();
    exec.for_each("find centres", fine.count, [=] PLANISH_HD(Index node) {
      const Index centre = last_leader(leader, fine.count, node);
      cluster_of[node] = centre != none ? static_cast<Index>(number[centre]) : none;
    });
  }
  list_members(exec, level);
  rank_members(exec, Members<Network>{fine, level.guests.view(), level.cluster_of.data()}, level, salt);
  return level;
}

template <class Exec, class Network>
Level<Exec> coarsen(Exec& exec, const Network& fine, const NetworkRows<Exec>& rows, std::uint32_t salt) {
  Level<Exec> level = gather_clusters(exec, fine, rows, salt);
  const std::size_t count = level.count();
  level.clusters = exec.template allocate<ClusterNetwork::Cluster>(level.rows);
  level.links = exec.template allocate<Link>(count * ClusterNetwork::most_links);
  level.forces = exec.template allocate<Shift>(count);
  const ClusterNetwork coarse = level.network();
  const Members<Network> all{fine, level.guests.view(), level.cluster_of.data()};
  const Slot* begin = level.begin.data();
  const Index* members = level.members.data();
  exec.for_each("link clusters", count, [=] PLANISH_HD(Index cluster) {
    ClusterNetwork::Cluster own{all.id(members[begin[cluster]]), 0, 0};
    constexpr float softening = 1 / cluster_width;
    Link links[ClusterNetwork::most_links];  // searched often, which in the level's own array is slow on a GPU
    for (Slot member = begin[cluster]; member < begin[cluster + 1]; ++member) {
      all.for_each_spring(members[member], [&](Index other, float stiffness) {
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
  level.halo.share(exec, coarse.clusters);
  return level;
}

}  // namespace planish::detail
