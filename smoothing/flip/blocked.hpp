// Tells a caller whose labels or lines leave little to flip.
#pragma once

#include <string>

#include "mesh/sides.hpp"
#include "mesh/warn.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

struct InnerSides {
  std::int64_t all = 0;  ///< between two triangles of one region
  std::int64_t between_labels = 0;
  std::int64_t on_lines = 0;

  PLANISH_INLINE void merge(const InnerSides& other) {
    all += other.all;
    between_labels += other.between_labels;
    on_lines += other.on_lines;
  }
};

/// For a working mesh that is still the input.
template <class Exec>
void warn_of_blocked_flips(Workspace<Exec>& workspace) {
  const Barriers barriers = workspace.barriers.view(nullptr);
  if (barriers.labels == nullptr && barriers.line_ends == nullptr) return;
  const CellTable cells = workspace.input.topology().cells();
  const Index* twins = twin_sides(workspace.exec, workspace.input.topology());
  const auto sides =
      workspace.exec.reduce("blocked flips", cells.count, InnerSides{}, [=] PLANISH_HD(Index cell, InnerSides & found) {
        for (int k = 0; k < 3 && cells.is_triangle(cell); ++k) {
          const Index twin = twins[cells.corner(cell, k)];
          if (twin == none) continue;
          const Index other = cells.cell_of(twin);
          if (!cells.is_triangle(other) || !barriers.same_region(cell, other)) continue;
          const Index end = cells.corner(cell, cells.is_reversed(cell) ? k : (k + 1) % 3);
          const bool line = barriers.line_ends != nullptr && barriers.line_ends[end] != 0;
          found.merge({1, barriers.same_labels(cell, other) ? 0 : 1, line ? 1 : 0});
        }
      });
  const std::int64_t blocked = greater(sides.between_labels, sides.on_lines);
  if (2 * blocked <= sides.all) return;
  warn(workspace.report, Code::flips_blocked,
       std::to_string(100 * blocked / sides.all) + "% of the edges between triangles cannot be flipped, since they " +
           (blocked == sides.on_lines ? "are lines" : "lie between cells with different labels"));
}

}  // namespace planish::detail
