// The pieces that one rank has read, as one mesh. Nodes that they share stay apart; the library joins them by their
// ids.
#pragma once

#include <vector>

#include "io/rules/piece.hpp"
#include "mesh/peers.hpp"
#include "planish/mpi.hpp"

namespace planish::app {

struct ReadPiece {
  std::string name;
  Mesh mesh;
  io::PieceNotes notes;
};

class JoinedPieces {
 public:
  /// Takes the pieces' arrays. The ranks settle together which array gives the regions, unless it was `named`, and
  /// throw FileError if pieces differ in their arrays.
  Mesh join(detail::Peers& peers, std::vector<ReadPiece> pieces, bool named);

  [[nodiscard]] mpi::Piece ids() const;
  [[nodiscard]] std::size_t count() const { return pieces_.size(); }
  /// Takes a piece out, with the values that the joined mesh now has.
  Mesh take(std::size_t index, const Mesh& joined);

 private:
  struct Span {
    std::size_t first_node, nodes, first_cell, cells;
  };

  void append(ReadPiece& piece, Mesh& joined);

  std::vector<ReadPiece> pieces_;
  std::vector<Span> spans_;
  std::vector<std::int64_t> node_ids_, cell_ids_;
};

/// The texts of all ranks, in their order.
std::vector<std::string> gather_texts(detail::Peers& peers, const std::vector<std::string>& texts);
/// Those of the first rank that has any.
std::vector<std::string> first_texts(detail::Peers& peers, const std::vector<std::string>& texts);

}  // namespace planish::app
