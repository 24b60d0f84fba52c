// The topology that a rank works on: its own cells, and layers of ghosts that it fetches from the other ranks.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "mesh/seams.hpp"
#include "smoothing/mpi/directory.hpp"
#include "smoothing/mpi/own_cells.hpp"

namespace planish::detail {

/// One of the caller's nodes that another node owns.
struct Copy {
  Index node;
  std::int64_t id;
  Address owner;
  bool in_own_cell;
};

/// Nodes come in this order: the own ones, the others of own cells, and those of ghost cells. An Address has the index
/// that its rank's caller gave.
class LocalMesh {
 public:
  LocalMesh(Peers& peers, OwnCells own, std::span<const std::int64_t> caller_ids, std::int64_t first_id, bool regions);

  /// Fetches ghosts until there are so many layers, or no more cells. Ranks may differ in that number.
  void grow(int layers);
  /// After the first `grow`: whether the caller's ghosts that touch own cells are any rank's. Later calls find nothing.
  std::optional<Diagnostic> check_callers_ghosts();
  /// Frees what only that needs, and the cells' nodes, which a Job reads just once.
  void stop_growing();

  Seams seams;
  std::int64_t all_nodes = 0;
  CellList cells;
  std::vector<std::int64_t> node_ids;
  std::vector<std::uint8_t> marks;
  std::vector<Index> caller_nodes;  ///< of the nodes of own cells
  std::vector<Copy> copies;
  Route to_ghosts;  ///< all nodes that are not own
  Route to_copies;  ///< which arrive in any order; its rows are their places in `copies`

 private:
  struct GhostCell {
    Address origin;
    Index layer;
  };

  void number_nodes(const std::vector<SharedNode>& shared, std::span<const std::int64_t> caller_ids,
                    const std::vector<std::uint8_t>& caller_marks);
  void adopt_stranger();
  [[nodiscard]] ByRank<std::int64_t> cells_at(const ByRank<Index>& asked) const;
  void add_cells(int rank, const std::vector<std::int64_t>& message, Index layer);
  Index add_node(std::int64_t id, std::uint8_t node_marks, const std::vector<Address>& holders);
  [[nodiscard]] Route route_to(const std::vector<std::uint8_t>& reach, std::uint8_t least) const;
  void find_routes();

  Peers& peers_;
  bool has_regions_;
  std::vector<Index> from_caller_;                           ///< `none` for a node that is in no own cell
  std::unordered_map<Index, std::vector<Address>> holders_;  ///< of the nodes on a seam
  std::unordered_map<std::int64_t, Index> by_id_;            ///< those, and the ghosts
  std::unordered_map<std::int64_t, GhostCell> ghost_cells_;  ///< by id
  std::set<std::set<std::int64_t>> callers_ghosts_;          ///< as the ids of their nodes
  std::vector<Address> owners_;                              ///< of the nodes that are not own
  std::vector<Address> frontier_;                            ///< the nodes whose cells are the next layer
};

}  // namespace planish::detail
