#include "io/rules/classes.hpp"

#include <cmath>
#include <unordered_set>

#include "io/rules/arrays.hpp"

namespace planish::io {
namespace {

/// So few values cannot trace a smooth function.
constexpr std::size_t few_real_values = 4;
/// Flags and land-cover codes may change from node to node, but their tables are short.
constexpr std::size_t few_whole_values = 32;
/// Real numbers beyond so many are a rounded quantity, and not the entries of a table.
constexpr std::size_t most_table_entries = 256;

/// How many of the values fill a cell somewhere. Those of a ramp do not.
std::size_t plateaus(std::span<const double> values, const Mesh& mesh) {
  std::unordered_set<double> level;
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    const NodeSpan nodes = nodes_of_cell(mesh, cell);
    const double first = values[nodes[0]];
    if (std::ranges::all_of(nodes, [&](std::int32_t node) { return values[node] == first; })) level.insert(first);
  }
  return level.size();
}

}  // namespace

bool looks_like_classes(std::span<const double> values, const Mesh& mesh) {
  std::unordered_set<double> distinct;
  bool whole = true;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    distinct.insert(value);
    whole = whole && is_whole(value);
    if (!whole && distinct.size() > most_table_entries) return false;
  }
  return distinct.size() <= (whole ? few_whole_values : few_real_values) ||
         2 * plateaus(values, mesh) >= distinct.size();
}

}  // namespace planish::io
