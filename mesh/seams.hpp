// How one rank's piece of a mesh joins the others'.
//
// A piece is a mesh like any other: the rank's own cells, and some layers of ghost cells round them. Each node has one
// owner, which alone moves it. A loop may run over the ghosts too, and come to nonsense near the rim; the owners'
// results then replace theirs.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/peers.hpp"

namespace planish::detail {

void sort_distinct(std::vector<Address>& addresses);
/// Among sorted ones, which must have it.
Index place_in(const std::vector<Address>& addresses, const Address& address);

/// Which rows of an array go to which ranks, and where those that come back land.
struct Route {
  /// The rows up to `end`, from where the last leg ended.
  struct Leg {
    int rank;
    Index end;
  };
  struct Way {
    std::vector<Leg> legs;
    std::vector<Index> rows;

    /// Ranks must come in rising order.
    void add(int rank, Index row);
    /// Row r becomes numbers[r].
    void renumber(const std::vector<Index>& numbers);
    /// Only the rows r for which values[r] is `value`.
    [[nodiscard]] Way where(const std::vector<Index>& values, Index value) const;
  };
  Way out, in;
};

/// A row that a rank wants, and where it is to land.
struct Wish {
  Address from;
  Index to;
};

Route find_route(Peers& peers, std::vector<Wish> wishes);

/// The memory for one trip along a route.
class Shipment {
 public:
  Shipment(const Route& route, std::size_t width);
  Shipment(Shipment&&) = default;

  std::vector<unsigned char> out, in;

  void transfer(Peers& peers) const noexcept { peers.transfer(sends_, receives_, width_); }

 private:
  std::size_t width_;
  std::vector<Message> sends_, receives_;
};

/// Takes `width` values for each row that goes out, and returns so many for each that comes in.
template <class T>
std::vector<T> ship(Peers& peers, const Route& route, const std::vector<T>& values, std::size_t width) {
  Shipment trip(route, width * sizeof(T));
  std::vector<T> arrived(route.in.rows.size() * width);
  std::copy_n(reinterpret_cast<const unsigned char*>(values.data()), trip.out.size(), trip.out.begin());
  peers.agree();
  trip.transfer(peers);
  std::copy(trip.in.begin(), trip.in.end(), reinterpret_cast<unsigned char*>(arrived.data()));
  return arrived;
}

/// Nodes and cells are numbered as in the piece's MeshView, whose ids for them are global. Its cells rise by id.
struct Seams {
  /// The stencils that judge the input reach two rings from a node, and need the whole fans of the first.
  static constexpr int stencil_layers = 2;
  /// A node that is sought in the input must keep clear of the last two, since a move tries places round it.
  static constexpr int rim_layers = 2;

  Peers* peers = nullptr;
  Index own_nodes = 0;        ///< which come first
  std::int64_t first_id = 0;  ///< what the caller counts from
  Index all_cells = 0;        ///< of the whole mesh
  int layers = 0;             ///< of ghost cells
  const std::int64_t* cell_ids = nullptr;
  std::vector<std::uint8_t> cell_flags{};  ///< CellTable::ghost and CellTable::rim

  Route stencil_nodes{};   ///< the ghost nodes of `stencil_layers`
  Route adjacent_nodes{};  ///< those of the cells that are own, or have an own node
  Route adjacent_cells{};  ///< the first layer
};

/// The `count` lowest of all ranks' ids. Without seams, these are they.
std::vector<std::int64_t> lowest_ids(const Seams* seams, std::vector<std::int64_t> ids, std::size_t count);

/// Thrown on all ranks at once, when a node has gone so far that its owner lacks the input there.
struct HaloTooThin {
  int layers;  ///< what this rank should have
};

/// A result of this rank's, merged with those of all others if there are any.
template <class T>
T merged(const Seams* seams, T value) {
  if (seams != nullptr) seams->peers->merge(std::span(&value, 1));
  return value;
}

}  // namespace planish::detail
