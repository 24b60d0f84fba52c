// Finds the seams: which ranks have the same node. Each global id is looked up on the rank that its hash picks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/peers.hpp"

namespace planish::detail {

/// What a rank says of one of its nodes. A node has each mark that any rank gives it.
struct NodeMarks {
  static constexpr std::uint8_t in_own_cell = 1;
  static constexpr std::uint8_t pinned = 2;
  static constexpr std::uint8_t on_line = 4;
  static constexpr int bits = 3;
};

/// One of the caller's nodes whose id is also another's, on this rank or not.
struct SharedNode {
  Index node;
  std::uint8_t marks;
  /// For each rank that has it in an own cell, the first such node. The very first is its owner.
  std::vector<Address> holders;
};

struct Directory {
  std::vector<SharedNode> shared;
  std::int64_t all_nodes = 0;  ///< the distinct ids of all ranks
};

Directory look_up_nodes(Peers& peers, std::span<const std::int64_t> ids, const std::vector<std::uint8_t>& marks);

/// Lists of any length travel as words.
class Words {
 public:
  explicit Words(const std::vector<std::int64_t>& words) : rest_(words) {}

  static void append(std::vector<std::int64_t>& words, std::span<const Address> addresses);

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  std::int64_t next();
  std::vector<Address> next_addresses();

 private:
  std::span<const std::int64_t> rest_;
};

}  // namespace planish::detail
