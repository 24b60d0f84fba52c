#include "smoothing/mpi/local_mesh.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "mesh/cells.hpp"
#include "mesh/huge_pages.hpp"
#include "mesh/reductions.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::detail {
namespace {

/// Who reads a ghost node. Each reads the nodes of those after it too.
enum Reader : std::uint8_t { sampling, stencils, sweeps };

MeshError repeated_id_error(std::int64_t cell_id, int rank, int other_rank) {
  const std::string where = rank == other_rank ? "twice on rank " + std::to_string(rank)
                                               : "on ranks " + std::to_string(std::min(rank, other_rank)) + " and " +
                                                     std::to_string(std::max(rank, other_rank));
  return {Code::ids_disagree, "the cell id " + std::to_string(cell_id) + " is " + where +
                                  "; mark a copy as a ghost, and give any other cell an id of its own"};
}

std::set<std::int64_t> ids_of(std::span<const Index> nodes, std::span<const std::int64_t> ids) {
  std::set<std::int64_t> found;
  for (const Index node : nodes) found.insert(ids[node]);
  return found;
}

}  // namespace

LocalMesh::LocalMesh(Peers& peers, OwnCells own, std::span<const std::int64_t> caller_ids, std::int64_t first_id,
                     bool regions)
    : seams{.peers = &peers, .first_id = first_id, .all_cells = own.all_cells},
      cells(std::move(own.cells)),
      peers_(peers),
      has_regions_(regions) {
  const Directory directory = look_up_nodes(peers, caller_ids, own.marks);
  all_nodes = directory.all_nodes;
  if (all_nodes > last_index)
    throw MeshError("the mesh has " + std::to_string(all_nodes) + " nodes; the limit is " + std::to_string(last_index));
  number_nodes(directory.shared, caller_ids, own.marks);
  for (Index& node : cells.nodes) node = from_caller_[node];
  for (Index cell = 0; cell < own.ghosts.size(); ++cell) {
    if (std::ranges::any_of(own.ghosts[cell], [&](Index node) { return from_caller_[node] != none; }))
      callers_ghosts_.insert(ids_of(own.ghosts[cell], caller_ids));
  }
  adopt_stranger();

  std::vector<Wish> wishes;
  for (const Copy& copy : copies) wishes.push_back({copy.owner, static_cast<Index>(wishes.size())});
  to_copies = find_route(peers, std::move(wishes));
  to_copies.out.renumber(from_caller_);
}

void LocalMesh::number_nodes(const std::vector<SharedNode>& shared, std::span<const std::int64_t> caller_ids,
                             const std::vector<std::uint8_t>& caller_marks) {
  const int rank = peers_.rank();
  const auto in_own_cell = [&](Index node) { return (caller_marks[node] & NodeMarks::in_own_cell) != 0; };
  std::vector<bool> is_copy(caller_ids.size());
  for (const SharedNode& each : shared) {
    if (each.holders.front() == Address{rank, each.node}) continue;
    is_copy[each.node] = true;
    copies.push_back({each.node, caller_ids[each.node], each.holders.front(), in_own_cell(each.node)});
  }
  const std::size_t room = with_room_for_ghosts(caller_ids.size());
  [&](auto&... arrays) { (make_room(arrays, room), ...); }(caller_nodes, node_ids, marks);
  from_caller_.assign(caller_ids.size(), none);
  const auto add = [&](Index node) {
    from_caller_[node] = static_cast<Index>(caller_nodes.size());
    caller_nodes.push_back(node);
    node_ids.push_back(caller_ids[node]);
    marks.push_back(caller_marks[node]);
  };
  for (Index node = 0; node < std::ssize(caller_ids); ++node) {
    if (in_own_cell(node) && !is_copy[node]) add(node);
  }
  seams.own_nodes = static_cast<Index>(caller_nodes.size());

  for (const SharedNode& each : shared) {
    if (std::ranges::count(each.holders, Address{rank, each.node}) == 0) continue;
    if (is_copy[each.node]) {
      add(each.node);
      owners_.push_back(each.holders.front());
    }
    const Index node = by_id_[caller_ids[each.node]] = from_caller_[each.node];
    marks[node] = each.marks;
    holders_[node] = each.holders;
    std::ranges::copy_if(each.holders, std::back_inserter(frontier_),
                         [&](const Address& at) { return at.rank != rank; });
  }
  // A rank may have one id several times, as when it has joined pieces.
  for (const Copy& copy : copies) {
    if (copy.in_own_cell) from_caller_[copy.node] = by_id_[copy.id];
  }
}

/// A rank with no cells takes some ghosts, so that it has a mesh like the others, and takes the same steps.
void LocalMesh::adopt_stranger() {
  const std::vector<Address> firsts = peers_.gather(
      caller_nodes.empty() ? std::vector<Address>() : std::vector{Address{peers_.rank(), caller_nodes[0]}});
  if (caller_nodes.empty()) frontier_ = {firsts[peers_.rank() % firsts.size()]};
}

void LocalMesh::grow(int layers) {
  const auto wants_more = [&] { return seams.layers < layers && !frontier_.empty(); };
  while (anywhere(peers_, wants_more())) {
    ByRank<Index> asked(peers_.size());
    if (wants_more()) {
      ++seams.layers;
      for (const Address& node : std::exchange(frontier_, {})) asked[node.rank].push_back(node.index);
    }
    const ByRank<std::int64_t> messages = peers_.deal(cells_at(peers_.deal(std::move(asked))));
    for (int rank = 0; rank < peers_.size(); ++rank) add_cells(rank, messages[rank], seams.layers);
  }
  seams.layers = std::max(seams.layers, layers);
  cells.sort_by_id();
  if (const auto first = std::ranges::adjacent_find(cells.ids) - cells.ids.begin(); first < cells.size()) {
    const auto ghost = ghost_cells_.find(cells.ids[first]);
    throw repeated_id_error(cells.ids[first], peers_.rank(),
                            ghost != ghost_cells_.end() ? ghost->second.origin.rank : peers_.rank());
  }
  find_routes();
}

std::optional<Diagnostic> LocalMesh::check_callers_ghosts() {
  std::unordered_set<std::int64_t> first_nodes;
  for (const std::set<std::int64_t>& nodes : callers_ghosts_) first_nodes.insert(*nodes.begin());
  for (Index cell = 0; cell < cells.size() && !callers_ghosts_.empty(); ++cell) {
    const Index first = std::ranges::min(cells[cell], {}, [&](Index node) { return node_ids[node]; });
    if (first_nodes.contains(node_ids[first])) callers_ghosts_.erase(ids_of(cells[cell], node_ids));
  }
  const std::int64_t count = merged(&seams, Count{std::ssize(callers_ghosts_)}).value;
  Least<std::int64_t> node{INT64_MAX};
  if (!callers_ghosts_.empty()) node.add(*callers_ghosts_.begin()->begin());
  callers_ghosts_.clear();
  if (count == 0) return {};
  return Diagnostic{Code::ghosts_unowned, "cells that are marked as ghosts are no rank's own, as at node " +
                                              std::to_string(merged(&seams, node).value) +
                                              ", so the mesh ends at them"};
}

void LocalMesh::stop_growing() {
  [](auto&... arrays) { (std::decay_t<decltype(arrays)>().swap(arrays), ...); }(
      cells.nodes, cells.regions, from_caller_, holders_, by_id_, ghost_cells_);
}

/// For each rank, the own cells at the nodes that it has asked for.
ByRank<std::int64_t> LocalMesh::cells_at(const ByRank<Index>& asked) const {
  std::vector<std::uint8_t> is_asked(node_ids.size());
  std::unordered_map<Index, std::vector<int>> askers;
  for (int rank = 0; rank < peers_.size(); ++rank) {
    for (const Index node : asked[rank]) {
      is_asked[from_caller_[node]] = 1;
      askers[from_caller_[node]].push_back(rank);
    }
  }
  ByRank<std::int64_t> messages(peers_.size());
  std::vector<Index> last_sent(peers_.size(), none);
  const auto send = [&](Index cell, int rank) {
    if (std::exchange(last_sent[rank], cell) == cell) return;
    std::vector<std::int64_t>& words = messages[rank];
    words.insert(words.end(), {cells.ids[cell], cells.origins[cell], has_regions_ ? cells.regions[cell] : 0});
    for (const Index node : cells[cell]) {
      words.insert(words.end(), {node_ids[node], marks[node]});
      const Address here{peers_.rank(), caller_nodes[node]};
      const auto others = holders_.find(node);
      Words::append(words, others != holders_.end() ? std::span(others->second) : std::span(&here, 1));
    }
  };
  for (Index cell = 0; cell < cells.size() && !askers.empty(); ++cell) {
    for (const Index node : cells[cell]) {
      if (is_asked[node] == 0 || cells.origins[cell] == none) continue;
      for (const int rank : askers[node]) send(cell, rank);
    }
  }
  return messages;
}

void LocalMesh::add_cells(int rank, const std::vector<std::int64_t>& message, Index layer) {
  for (Words words(message); !words.empty();) {
    const std::int64_t id = words.next();
    const Address origin{rank, static_cast<Index>(words.next())};
    const std::int64_t region = words.next();
    const auto [known, fresh] = ghost_cells_.try_emplace(id, GhostCell{origin, layer});
    if (known->second.origin != origin) throw repeated_id_error(id, known->second.origin.rank, rank);
    for (int k = 0; k < cells.width; ++k) {
      const std::int64_t node_id = words.next();
      const auto node_marks = static_cast<std::uint8_t>(words.next());
      const Index node = add_node(node_id, node_marks, words.next_addresses());
      if (fresh) cells.nodes.push_back(node);
    }
    if (!fresh) continue;
    cells.ids.push_back(id);
    cells.origins.push_back(none);
    if (has_regions_) cells.regions.push_back(region);
  }
}

Index LocalMesh::add_node(std::int64_t id, std::uint8_t node_marks, const std::vector<Address>& holders) {
  const auto [known, fresh] = by_id_.try_emplace(id, static_cast<Index>(node_ids.size()));
  if (fresh) {
    node_ids.push_back(id);
    marks.push_back(node_marks);
    owners_.push_back(holders.front());
    frontier_.insert(frontier_.end(), holders.begin(), holders.end());
  }
  return known->second;
}

Route LocalMesh::route_to(const std::vector<std::uint8_t>& reach, std::uint8_t least) const {
  std::vector<Wish> wishes;
  for (Index ghost = 0; ghost < std::ssize(owners_); ++ghost) {
    if (reach[ghost] >= least) wishes.push_back({owners_[ghost], seams.own_nodes + ghost});
  }
  Route route = find_route(peers_, std::move(wishes));
  route.out.renumber(from_caller_);
  return route;
}

void LocalMesh::find_routes() {
  const Index own_nodes = seams.own_nodes;
  std::vector<std::uint8_t> reach(owners_.size(), sampling);
  std::vector<Wish> adjacent;
  auto own_cells = large_vector<Index>(std::ranges::max(cells.origins) + 1);  // by the caller's index
  seams.cell_ids = cells.ids.data();
  seams.cell_flags.assign(cells.size(), 0);
  for (Index cell = 0; cell < cells.size(); ++cell) {
    const bool own = cells.origins[cell] != none;
    const auto [origin, layer] =
        own ? GhostCell{{peers_.rank(), cells.origins[cell]}, 0} : ghost_cells_.at(cells.ids[cell]);
    const Reader reader = own || std::ranges::min(cells[cell]) < own_nodes ? sweeps
                          : layer <= Seams::stencil_layers                 ? stencils
                                                                           : sampling;
    for (const Index node : cells[cell]) {
      if (node >= own_nodes) reach[node - own_nodes] = std::max<std::uint8_t>(reach[node - own_nodes], reader);
    }
    if (own) {
      own_cells[origin.index] = cell;
      continue;
    }
    seams.cell_flags[cell] = CellTable::ghost | (layer > seams.layers - Seams::rim_layers ? CellTable::rim : 0);
    if (layer == 1) adjacent.push_back({origin, cell});
  }
  to_ghosts = route_to(reach, sampling);
  seams.stencil_nodes = route_to(reach, stencils);
  seams.adjacent_nodes = route_to(reach, sweeps);
  seams.adjacent_cells = find_route(peers_, std::move(adjacent));
  seams.adjacent_cells.out.renumber(own_cells);
}

}  // namespace planish::detail
