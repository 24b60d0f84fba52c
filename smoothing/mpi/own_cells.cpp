#include "smoothing/mpi/own_cells.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <string>

#include "mesh/connectivity.hpp"
#include "mesh/constraints.hpp"
#include "smoothing/cpu/executor.hpp"
#include "smoothing/mpi/directory.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::detail {
namespace {

struct Keyed {
  std::int64_t id;
  Index cell;
};

template <class T>
void reorder(std::vector<T>& rows, const std::vector<Keyed>& order) {
  const std::size_t width = rows.size() / order.size();
  std::vector<T> sorted(rows.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t k = 0; k < width; ++k) sorted[i * width + k] = rows[order[i].cell * width + k];
  }
  rows = std::move(sorted);
}

Cells<CpuExecutor> checked_cells(MeshView mesh, const std::int64_t* cell_ids, const Options& options) {
  if (cell_count(mesh) == 0) return {};
  mesh.cell_ids = cell_ids;
  CpuExecutor exec(mesh, options, {});
  std::vector<Index> same(mesh.node_count);
  std::iota(same.begin(), same.end(), 0);
  Cells<CpuExecutor> cells = read_cells(exec, mesh, same.data());
  need(cells.width <= 4, "polygons cannot be combined with MPI");
  return cells;
}

std::vector<std::uint8_t> marks_of_caller(const MeshView& mesh) {
  std::vector<std::uint8_t> marks(mesh.node_count);
  for (std::size_t node = 0; mesh.pinned != nullptr && node < marks.size(); ++node)
    marks[node] = mesh.pinned[node] != 0 ? NodeMarks::pinned : 0;
  const IntegerView lines{mesh.lines.data(), mesh.lines.wide()};
  for (std::size_t end = 0; end < mesh.lines.size(); ++end) {
    if (lines[end] < 0 || lines[end] >= std::ssize(marks)) throw stray_line_error(end / 2);
    marks[lines[end]] |= NodeMarks::on_line;
  }
  return marks;
}

}  // namespace

// Own cells mostly come in order, and ghosts are few.
void CellList::sort_by_id() {
  const auto in_order = std::is_sorted_until(ids.begin(), ids.end()) - ids.begin();
  if (in_order < size()) {
    std::vector<Keyed> order(size());
    for (Index cell = 0; cell < size(); ++cell) order[cell] = {ids[cell], cell};
    const auto before = [](const Keyed& a, const Keyed& b) { return a.id < b.id; };
    boost::sort::pdqsort_branchless(order.begin() + in_order, order.end(), before);
    std::inplace_merge(order.begin(), order.begin() + in_order, order.end(), before);
    [&](auto&... arrays) { (reorder(arrays, order), ...); }(nodes, ids, regions, origins);
  }
}

OwnCells read_own_cells(Peers& peers, const MeshView& mesh, const mpi::Piece& piece, std::int64_t first_id,
                        const Options& options) {
  const auto given = static_cast<Index>(cell_count(mesh));
  const auto is_own = [&](Index cell) { return piece.ghost_cells == nullptr || piece.ghost_cells[cell] == 0; };
  std::int64_t count = 0;
  for (Index cell = 0; cell < given; ++cell) count += is_own(cell) ? 1 : 0;
  const std::vector<std::int64_t> counts = peers.gather(std::vector{count});
  const std::int64_t all_cells = std::reduce(counts.begin(), counts.end());
  if (all_cells == 0) throw MeshError("no rank has a triangle or a quad of its own");
  if (all_cells > last_index)
    throw MeshError("the mesh has " + std::to_string(all_cells) + " cells; the limit is " + std::to_string(last_index));

  std::vector<std::int64_t> numbers(piece.cell_ids != nullptr ? 0 : given);
  std::int64_t number = std::reduce(counts.begin(), counts.begin() + peers.rank(), first_id);
  for (Index cell = 0; cell < std::ssize(numbers); number += is_own(cell++) ? 1 : 0) numbers[cell] = number;
  const std::int64_t* ids = piece.cell_ids != nullptr ? piece.cell_ids : numbers.data();
  const Cells<CpuExecutor> store = checked_cells(mesh, ids, options);
  const CellTable table = store.table();

  OwnCells own{
      {.width = anywhere(peers, table.width == 4) ? 4 : 3}, marks_of_caller(mesh), {}, static_cast<Index>(all_cells)};
  CellList& cells = own.cells;
  own.ghosts.width = cells.width;
  const std::size_t room = with_room_for_ghosts(count);
  cells.nodes.reserve(room * cells.width);
  [&](auto&... arrays) { (arrays.reserve(room), ...); }(cells.ids, cells.origins);
  const IntegerView regions{mesh.regions.data(), mesh.regions.wide()};
  for (Index cell = 0; cell < given; ++cell) {
    CellList& list = is_own(cell) ? cells : own.ghosts;
    for (int k = 0, last = table.size(cell) - 1; k < cells.width; ++k)
      list.nodes.push_back(table[cell][std::min(k, last)]);
    list.ids.push_back(ids[cell]);
    if (!is_own(cell)) continue;
    for (const Index node : cells[cells.size() - 1]) own.marks[node] |= NodeMarks::in_own_cell;
    cells.origins.push_back(cell);
    if (!mesh.regions.empty()) cells.regions.push_back(regions[cell]);
  }
  return own;
}

}  // namespace planish::detail
