#include "smoothing/mpi/own_cells.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <string>

#include "mesh/connectivity.hpp"
#include "mesh/constraints.hpp"
#include "mesh/huge_pages.hpp"
#include "smoothing/cpu/executor.hpp"
#include "smoothing/mpi/directory.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::detail {
namespace {

/// A cell that is out of order, and how many of those in order go before it.
struct Stray {
  std::int64_t id;
  Index cell, place;
};

/// In place, from the back. The strays are the last rows, and are listed by id.
template <class T>
void merge_strays(std::vector<T>& rows, std::size_t count, const std::vector<Stray>& strays) {
  const std::size_t width = rows.size() / count, in_order = count - strays.size();
  const auto row = [&](std::size_t cell) { return rows.begin() + cell * width; };
  const std::vector<T> last(row(in_order), rows.end());
  for (std::size_t left = strays.size(), end = in_order; left > 0; end = strays[--left].place) {
    const Stray& stray = strays[left - 1];
    std::copy_backward(row(stray.place), row(end), row(end + left));
    std::copy_n(last.begin() + (stray.cell - in_order) * width, width, row(stray.place + left - 1));
  }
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
  const auto in_order = std::is_sorted_until(ids.begin(), ids.end());
  std::vector<Stray> strays;
  make_room(strays, ids.end() - in_order);
  for (auto cell = static_cast<Index>(in_order - ids.begin()); cell < size(); ++cell) {
    strays.push_back(
        {ids[cell], cell, static_cast<Index>(std::upper_bound(ids.begin(), in_order, ids[cell]) - ids.begin())});
  }
  boost::sort::pdqsort_branchless(strays.begin(), strays.end(),
                                  [](const Stray& a, const Stray& b) { return a.id < b.id; });
  [&](auto&... arrays) { (merge_strays(arrays, size(), strays), ...); }(nodes, ids, regions, origins);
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

  auto numbers = large_vector<std::int64_t>(piece.cell_ids != nullptr ? 0 : given);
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
  make_room(cells.nodes, room * cells.width);
  if (!mesh.regions.empty()) make_room(cells.regions, room);
  [&](auto&... arrays) { (make_room(arrays, room), ...); }(cells.ids, cells.origins);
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
