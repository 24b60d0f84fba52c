#include "apps/benchmark/pieces.hpp"

#include <algorithm>
#include <span>

#include "mesh/cell_nodes.hpp"

namespace planish::benchmark {
namespace {

struct Site {
  float at[2];
  std::int32_t cell;
};

void bisect(std::span<Site> sites, int first, int count, std::vector<int>& ranks) {
  if (count == 1 || sites.empty()) {
    for (const Site& site : sites) ranks[site.cell] = first;
    return;
  }
  const auto along = [](int axis) { return [axis](const Site& site) { return site.at[axis]; }; };
  const auto width = [&](int axis) {
    const auto [low, high] = std::ranges::minmax(sites, {}, along(axis));
    return high.at[axis] - low.at[axis];
  };
  const std::size_t half = sites.size() * (count / 2) / count;
  std::ranges::nth_element(sites, sites.begin() + half, {}, along(width(0) >= width(1) ? 0 : 1));
  bisect(sites.first(half), first, count / 2, ranks);
  bisect(sites.subspan(half), first + count / 2, count - count / 2, ranks);
}

template <class T>
std::vector<T> rows_of(const std::vector<T>& all, const std::vector<std::int64_t>& ids, std::size_t width = 1) {
  std::vector<T> rows;
  for (std::size_t i = 0; i < ids.size() && !all.empty(); ++i)
    std::copy_n(&all[ids[i] * width], width, std::back_inserter(rows));
  return rows;
}

}  // namespace

std::vector<int> bisect(const Mesh& mesh, int ranks) {
  std::vector<Site> sites(mesh.cell_count());
  for (std::int32_t cell = 0; cell < std::ssize(sites); ++cell) {
    const auto nodes = detail::nodes_of_cell(mesh, cell);
    sites[cell].cell = cell;
    for (const std::int32_t node : nodes) {
      for (const int axis : {0, 1})
        sites[cell].at[axis] +=
            static_cast<float>((mesh.points[3 * node + axis] - mesh.points[axis]) / std::ssize(nodes));
    }
  }
  std::vector<int> of_cells(sites.size());
  bisect(sites, 0, ranks, of_cells);
  return of_cells;
}

MeshPiece cut_out(const Mesh& whole, const std::vector<int>& ranks, int rank, bool ghosts) {
  MeshPiece piece;
  std::vector<bool> in_own_cell(whole.node_count()), in_piece(whole.node_count());
  for (std::size_t cell = 0; cell < ranks.size(); ++cell) {
    if (ranks[cell] != rank) continue;
    for (const std::int32_t node : detail::nodes_of_cell(whole, cell)) in_own_cell[node] = true;
  }
  for (std::int64_t cell = 0; cell < std::ssize(ranks); ++cell) {
    const auto nodes = detail::nodes_of_cell(whole, cell);
    const bool own = ranks[cell] == rank;
    if (!own && !(ghosts && std::ranges::any_of(nodes, [&](std::int32_t node) -> bool { return in_own_cell[node]; })))
      continue;
    piece.cell_ids.push_back(cell);
    piece.ghost_cells.push_back(own ? 0 : 1);
    for (const std::int32_t node : nodes) in_piece[node] = true;
  }
  std::vector<std::int32_t> numbers(whole.node_count());
  for (std::int64_t node = 0; node < std::ssize(numbers); ++node) {
    numbers[node] = static_cast<std::int32_t>(piece.node_ids.size());
    if (in_piece[node]) piece.node_ids.push_back(node);
  }

  Mesh& mesh = piece.mesh;
  if (!whole.offsets.empty()) mesh.offsets = {0};
  for (const std::int64_t cell : piece.cell_ids) {
    for (const std::int32_t node : detail::nodes_of_cell(whole, cell)) mesh.connectivity.push_back(numbers[node]);
    if (!whole.offsets.empty()) mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
  }
  mesh.points = rows_of(whole.points, piece.node_ids, 3);
  mesh.regions = rows_of(whole.regions, piece.cell_ids);
  mesh.pinned = rows_of(whole.pinned, piece.node_ids);
  mesh.metric = rows_of(whole.metric, piece.node_ids, whole.metric_components);
  mesh.metric_components = whole.metric_components;
  mesh.single_precision = whole.single_precision;
  for (const Field& field : whole.fields)
    mesh.fields.push_back({field.name, field.components, rows_of(field.values, piece.node_ids, field.components),
                           field.fill_value, field.kind});
  return piece;
}

}  // namespace planish::benchmark
