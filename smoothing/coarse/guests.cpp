#include "smoothing/coarse/guests.hpp"

namespace planish::detail {

GuestList exchange_guests(Peers& peers, const std::vector<Index>& nodes, const std::vector<FarMember>& far,
                          const std::vector<FarSpring>& springs, Index own_nodes, Index rows, Index own_clusters) {
  GuestList list;
  ByRank<FarMember> members(peers.size());
  ByRank<FarSpring> their_springs(peers.size());
  ByRank<Index> leaving(peers.size());
  auto spring = springs.begin();
  for (std::size_t i = 0; i < far.size() && nodes[i] < own_nodes; spring += far[i++].springs) {
    const int host = far[i].cluster.rank;
    members[host].push_back(far[i]);
    their_springs[host].insert(their_springs[host].end(), spring, spring + far[i].springs);
    leaving[host].push_back(nodes[i]);
  }
  members = peers.deal(std::move(members));
  const std::vector<FarSpring> arrived = joined(peers.deal(std::move(their_springs)));
  for (int rank = 0; rank < peers.size(); ++rank) {
    for (const Index node : leaving[rank]) list.to_guests.out.add(rank, node);
    for (const FarMember& guest : members[rank]) {
      list.to_guests.in.add(rank, rows + static_cast<Index>(list.ids.size()));
      list.clusters.push_back(guest.cluster.index);
      list.ids.push_back(guest.id);
      list.begin.push_back(list.begin.back() + guest.springs);
    }
  }

  const auto is_far = [&](const Address& cluster) { return cluster.rank != none && cluster.rank != peers.rank(); };
  std::vector<Address> ghosts;
  ghosts.reserve(far.size());
  for (const FarMember& member : far) ghosts.push_back(member.cluster);
  for (const FarSpring& each : arrived) {
    if (is_far(each.cluster)) ghosts.push_back(each.cluster);
  }
  sort_distinct(ghosts);
  const auto row_of = [&](const Address& cluster) {
    return is_far(cluster) ? own_clusters + place_in(ghosts, cluster) : cluster.index;
  };
  for (const FarMember& member : far) list.far_clusters.push_back(row_of(member.cluster));
  for (const FarSpring& each : arrived) list.springs.push_back({row_of(each.cluster), each.stiffness});
  std::vector<Wish> wishes;
  wishes.reserve(ghosts.size());
  for (const Address& ghost : ghosts) wishes.push_back({ghost, row_of(ghost)});
  list.to_ghost_clusters = find_route(peers, std::move(wishes));
  list.cluster_rows = own_clusters + static_cast<Index>(ghosts.size());
  return list;
}

}  // namespace planish::detail
