// The edges that must stay.
#pragma once

#include "mesh/open_sides.hpp"
#include "smoothing/working_mesh.hpp"

namespace planish::detail {

/// As a loop body sees them. Each is null if the mesh has none.
struct Barriers {
  const std::int64_t* regions = nullptr;
  const std::int64_t* labels = nullptr;
  const std::uint8_t* kept_cells = nullptr;
  const std::uint8_t* line_ends = nullptr;  ///< flags the input's corners whose previous neighbour is along a line
  const std::uint8_t* unflipped = nullptr;  ///< by id: an edge at such a node stays, lest a field change too much

  [[nodiscard]] PLANISH_INLINE bool same_region(Index a, Index b) const {
    return regions == nullptr || regions[a] == regions[b];
  }
  [[nodiscard]] PLANISH_INLINE bool same_labels(Index a, Index b) const {
    return labels == nullptr || labels[a] == labels[b];
  }
  [[nodiscard]] PLANISH_INLINE bool may_change(const CellTable& cells, Index cell) const {
    return cells.is_triangle(cell) && (kept_cells == nullptr || kept_cells[cell] == 0);
  }
  /// Or a feature. Neither is ever flipped, so it is still the edge that it was in the input.
  [[nodiscard]] PLANISH_INLINE bool is_line(const WorkingView& mesh, const InputView& input, Index a, Index b) const {
    const bool curved = mesh.heights != nullptr;
    if ((line_ends == nullptr && !curved) || mesh.roles[a] == Role::free || mesh.roles[b] == Role::free) return false;
    const Index corner = corner_after(input.cells, input.fans, mesh.input_node(b), mesh.input_node(a));
    if (corner == none) return false;
    const Index side = input.cells.side_to(corner);
    return (line_ends != nullptr && line_ends[corner] != 0) || (curved && input.twins[side] == none);
  }
};

template <class Exec>
Buffer<Exec, std::int64_t> own_integers(Exec& exec, const Integers& values) {
  const BorrowedIntegers<Exec> borrowed(exec, values);
  const IntegerView from = borrowed.view();
  auto copy = exec.template allocate<std::int64_t>(values.size());
  std::int64_t* to = copy.data();
  exec.for_each("copy tags", copy.size(), [=] PLANISH_HD(Index i) { to[i] = from[i]; });
  return copy;
}

/// Copies of the caller's arrays, which need not outlive the making of a Smoother.
template <class Exec>
struct BarrierStore {
  Buffer<Exec, std::int64_t> regions, labels, lines;
  Buffer<Exec, std::uint8_t> line_ends;

  BarrierStore() = default;
  BarrierStore(Exec& exec, const MeshView& caller)
      : regions(own_integers(exec, caller.regions)),
        labels(own_integers(exec, caller.labels)),
        lines(own_integers(exec, caller.lines)) {}

  /// Must be called for each new input.
  void find_lines(Exec& exec, const Topology<Exec>& input) {
    if (lines.size() == 0) return;
    const CellTable cells = input.cells();
    const Fans fans = input.fans();
    const Index* by_id = input.by_id.data();
    const std::int64_t* ends = lines.data();
    line_ends = exec.template zeros<std::uint8_t>(cells.corner_range());
    std::uint8_t* flags = line_ends.data();
    exec.for_each("find lines", lines.size(), [=] PLANISH_HD(Index end) {
      const Index corner = corner_after(cells, fans, by_id[ends[end ^ 1]], by_id[ends[end]]);
      if (corner != none) atomic_store(flags + corner, 1);
    });
  }

  [[nodiscard]] Barriers view(const std::uint8_t* kept_cells, const Buffer<Exec, std::uint8_t>& unflipped = {}) const {
    const auto data = [](const auto& values) { return values.size() > 0 ? values.data() : nullptr; };
    return {data(regions), data(labels), kept_cells, data(line_ends), data(unflipped)};
  }
};

}  // namespace planish::detail
