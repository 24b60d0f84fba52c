// Clusters that straddle a seam. Each belongs to the rank that has its centre, and its members on other ranks are
// guests there. So every sum has the terms, and the order, that it has in one process.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "smoothing/coarse/network.hpp"

namespace planish::detail {

/// The rows of the arrays that go with a network: its nodes, and then those that `halo` fills.
template <class Exec>
struct NetworkRows {
  Index count;
  const Halo<Exec>& halo;
};

/// A node, own or ghost, whose cluster is another rank's.
struct FarMember {
  Address cluster;
  Index id;
  Index springs;  ///< 0 for a ghost
};

struct FarSpring {
  Address cluster;  ///< at its other end; with no rank, the ground
  float stiffness;
};

/// Clusters are numbered with the rank's own first, and then its ghosts. Guests come after the finer network's rows.
struct GuestList {
  std::vector<Index> far_clusters;  ///< of each FarMember
  std::vector<Index> clusters, ids;
  std::vector<Slot> begin{0};
  std::vector<Link> springs;  ///< to clusters
  Index cluster_rows = 0;
  Route to_guests, to_ghost_clusters;
};

/// `far` is for the nodes in `nodes`, which rise, and `springs` has theirs in turn.
GuestList exchange_guests(Peers& peers, const std::vector<Index>& nodes, const std::vector<FarMember>& far,
                          const std::vector<FarSpring>& springs, Index own_nodes, Index rows, Index own_clusters);

struct GuestView {
  Index first = last_index;
  const Index* ids = nullptr;
  const Slot* begin = nullptr;
  const Link* springs = nullptr;
};

template <class Exec>
struct Guests {
  Index first = last_index;
  Buffer<Exec, Index> ids;
  Buffer<Exec, Slot> begin;
  Buffer<Exec, Link> springs;
  Halo<Exec> halo;  ///< fills their rows

  [[nodiscard]] GuestView view() const { return {first, ids.data(), begin.data(), springs.data()}; }
};

/// Each row's cluster. A node whose leaders lead over a seam learns it from the first ghost among them.
template <class Exec>
Buffer<Exec, Address> find_clusters(Exec& exec, Index nodes, const NetworkRows<Exec>& rows, const Index* leader,
                                    const Slot* number) {
  constexpr Index unknown = -2;
  auto clusters = exec.template allocate<Address>(rows.count);
  Address* cluster = clusters.data();
  const int rank = exec.seams->peers->rank();
  exec.for_each("unknown clusters", rows.count, [=] PLANISH_HD(Index node) {
    cluster[node] = Address{none, node < nodes ? unknown : none};
  });
  rows.halo.share(exec, cluster);
  for (bool waiting = true; waiting; rows.halo.share(exec, cluster)) {
    waiting = 0 < count_where(exec, "follow leaders", nodes, [=] PLANISH_HD(Index node) {
                if (cluster[node].index != unknown) return false;
                const Index end = last_leader(leader, nodes, node);
                cluster[node] = end == none   ? Address{none, none}
                                : end < nodes ? Address{rank, static_cast<Index>(number[end])}
                                              : cluster[end];
                return cluster[node].index == unknown;
              });
  }
  return clusters;
}

template <class Exec, class Network>
GuestList list_guests(Exec& exec, const Network& fine, const Buffer<Exec, Address>& clusters,
                      const std::vector<Index>& far_nodes, const Index* listed, Index own_clusters) {
  const Address* cluster = clusters.data();
  const auto members = exec.template allocate<FarMember>(far_nodes.size());
  const auto begins = exec.template zeros<Slot>(far_nodes.size() + 1);
  FarMember* member = members.data();
  Slot* begin = begins.data();
  exec.for_each("far members", members.size(), [=] PLANISH_HD(Index i) {
    if (listed[i] < fine.count)
      fine.for_each_spring(listed[i], [&](Index /*other*/, float /*stiffness*/) { ++begin[i]; });
    member[i] = FarMember{cluster[listed[i]], fine.id(listed[i]), static_cast<Index>(begin[i])};
  });
  const auto springs = exec.template allocate<FarSpring>(exec.scan(begins));
  FarSpring* spring = springs.data();
  exec.for_each("far springs", members.size(), [=] PLANISH_HD(Index i) {
    if (listed[i] >= fine.count) return;
    FarSpring* next = spring + begin[i];
    fine.for_each_spring(listed[i], [&](Index other, float stiffness) {
      *next++ = FarSpring{other != none ? cluster[other] : Address{none, none}, stiffness};
    });
  });
  return exchange_guests(*exec.seams->peers, far_nodes, exec.read(member, members.size()),
                         exec.read(spring, springs.size()), fine.count, static_cast<Index>(clusters.size()),
                         own_clusters);
}

/// Gives a Level its guests, its ghosts and `cluster_of`. `number` counts the centres before each node.
template <class Exec, class Network, class Level>
void cluster_across_seams(Exec& exec, const Network& fine, const NetworkRows<Exec>& rows, const Index* leader,
                          const Slot* number, Level& level) {
  const auto clusters = find_clusters(exec, fine.count, rows, leader, number);
  const Address* cluster = clusters.data();
  const int rank = exec.seams->peers->rank();
  auto listed = exec.filter("far nodes", rows.count, [=] PLANISH_HD(Index node) {
    return cluster[node].rank != none && cluster[node].rank != rank ? node : none;
  });
  std::vector<Index> far_nodes = exec.read(listed.data(), listed.size());
  std::sort(far_nodes.begin(), far_nodes.end());
  listed = from_host(exec, far_nodes);
  const Index* far_node = listed.data();
  GuestList list = list_guests(exec, fine, clusters, far_nodes, far_node, static_cast<Index>(level.count()));

  level.cluster_of = exec.template allocate<Index>(rows.count + list.ids.size());
  Index* cluster_of = level.cluster_of.data();
  const auto far_clusters = from_host(exec, list.far_clusters);
  const Index* far_cluster = far_clusters.data();
  exec.for_each("near clusters", rows.count, [=] PLANISH_HD(Index node) { cluster_of[node] = cluster[node].index; });
  exec.for_each("far clusters", listed.size(), [=] PLANISH_HD(Index i) { cluster_of[far_node[i]] = far_cluster[i]; });
  exec.copy(from_host(exec, list.clusters).data(), list.clusters.size(), cluster_of + rows.count);
  level.guests.first = rows.count;
  level.guests.ids = from_host(exec, list.ids);
  level.guests.begin = from_host(exec, list.begin);
  level.guests.springs = from_host(exec, list.springs);
  level.guests.halo = Halo<Exec>(exec, std::move(list.to_guests));
  level.halo = Halo<Exec>(exec, std::move(list.to_ghost_clusters));
  level.rows = list.cluster_rows;
}

}  // namespace planish::detail
