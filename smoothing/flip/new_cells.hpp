// Hands the working mesh's cells back in the caller's layout, and counts the edges that are new.
#pragma once

#include "mesh/open_sides.hpp"
#include "smoothing/working_mesh.hpp"

namespace planish::detail {

/// How the caller lists cells, which it need not do any more once a Smoother is made.
template <class Exec>
class CellLayout {
 public:
  CellLayout() = default;
  CellLayout(Exec& exec, const MeshView& caller, const Topology<Exec>& topology)
      : words_(caller.connectivity.wide() ? 2 : 1), length_(caller.connectivity.size()) {
    if (length_ != 3 * topology.cell_store.flags.size()) note_places(exec, caller, topology);
  }

  /// As 32-bit words, of which a wide integer has two.
  [[nodiscard]] Buffer<Exec, std::int32_t> connectivity(Exec& exec, const Topology<Exec>& topology) const {
    auto values = exec.template allocate<std::int32_t>(words_ * length_);
    std::int32_t* narrow = values.data();
    auto* wide = words_ == 2 ? reinterpret_cast<std::int64_t*>(narrow) : nullptr;
    const CellTable cells = topology.cells();
    const Index* ids = topology.ids.data();
    const Slot* starts = starts_.data();
    const std::uint8_t* places = places_.data();
    exec.for_each("new cells", cells.count, [=] PLANISH_HD(Index cell) {
      const std::size_t first = starts != nullptr ? starts[cell] : std::size_t{3} * cell;
      for (unsigned k = 0, size = starts != nullptr ? starts[cell + 1] - first : 3; k < size; ++k) {
        const Index id = ids[cells[cell][places != nullptr ? places[cell] >> 2 * k & 3U : k]];
        if (wide != nullptr) {
          wide[first + k] = id;
        } else {
          narrow[first + k] = id;
        }
      }
    });
    return values;
  }

  /// Public only for nvcc.
  void note_places(Exec& exec, const MeshView& caller, const Topology<Exec>& topology) {
    const BorrowedIntegers<Exec> borrowed_nodes(exec, caller.connectivity);
    const BorrowedIntegers<Exec> borrowed_offsets(exec, caller.offsets);
    const IntegerView listed = borrowed_nodes.view();
    const IntegerView offsets = borrowed_offsets.view();
    const CellTable cells = topology.cells();
    const Index* ids = topology.ids.data();
    Slot* starts = (starts_ = exec.template allocate<Slot>(cells.count + 1)).data();
    std::uint8_t* places = (places_ = exec.template allocate<std::uint8_t>(cells.count)).data();
    exec.for_each("cell starts", starts_.size(), [=] PLANISH_HD(Index cell) {
      starts[cell] = static_cast<Slot>(offsets.data != nullptr ? offsets[cell] : std::int64_t{4} * cell);
    });
    exec.for_each("cell places", cells.count, [=] PLANISH_HD(Index cell) {
      unsigned found = 0;
      for (Slot at = starts[cell + 1]; at > starts[cell]; --at) {
        unsigned place = 0;
        while (ids[cells[cell][place]] != listed[at - 1]) ++place;
        found = found << 2U | place;
      }
      places[cell] = static_cast<std::uint8_t>(found);
    });
  }

 private:
  std::size_t words_ = 1;
  std::size_t length_ = 0;
  // Both are empty if each cell lists three nodes.
  Buffer<Exec, Slot> starts_;
  /// Two bits for each node that the caller lists: its place in our row, which a quad with a repeated node has twice.
  Buffer<Exec, std::uint8_t> places_;
};

/// Whether a cell no longer lists the nodes that it does in the input.
PLANISH_INLINE bool is_flipped(const WorkingView& mesh, const InputView& input, Index cell) {
  bool found = false;
  for (int k = 0; k < 3; ++k) found = found || mesh.input_node(mesh.cells[cell][k]) != input.cells[cell][k];
  return found;
}

/// The same, or one of them has moved.
PLANISH_INLINE bool has_changed(const WorkingView& mesh, const InputView& input, Index cell) {
  bool found = is_flipped(mesh, input, cell);
  for (int k = 0; k < mesh.cells.size(cell); ++k)
    found = found || mesh.has_left(mesh.cells[cell][k], input.positions());
  return found;
}

/// The working mesh's edges that the input lacks.
template <class Exec>
std::size_t count_new_edges(Exec& exec, const WorkingView& mesh, const InputView& input) {
  if (mesh.cells.nodes == input.cells.nodes) return 0;
  const auto sides = exec.reduce("new edges", mesh.cells.count, Count{}, [=] PLANISH_HD(Index cell, Count & found) {
    for (int k = 0; k < 3 && is_flipped(mesh, input, cell); ++k) {
      const Index from = mesh.input_node(mesh.cells.wedge(mesh.cells.corner(cell, k)).previous);
      found.value += corner_after(input.cells, input.fans, from, mesh.input_node(mesh.cells[cell][k])) == none ? 1 : 0;
    }
  });
  return sides.value / 2;
}

}  // namespace planish::detail
