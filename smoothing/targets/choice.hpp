// Target::automatic: tells stretching that was built on purpose from noise, and chooses a target by it.
#pragma once

#include <algorithm>
#include <string>

#include "mesh/warn.hpp"
#include "smoothing/targets/stretch.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// No mesher makes a patch of triangles this many times as long as wide by accident.
inline constexpr double layer_ratio = 5;
/// One stretched cell in so many is a feature of the mesh. So is a wall layer, however small its share.
inline constexpr Index cells_per_stretched_cell = 100;
/// Fewer than this many can line up by chance.
inline constexpr Index fewest_stretched_cells = 16;

struct Stretching {
  Index cells = 0;      ///< that lie among others stretched the same way
  Index in_layers = 0;  ///< those of them that are quads, or triangles beyond `layer_ratio`

  PLANISH_INLINE void merge(const Stretching& other) {
    cells += other.cells;
    in_layers += other.in_layers;
  }
};

/// A cell counts if it is long, no cell around it is inverted, and together they are long in one direction. The
/// slivers that noise makes point every way, and cancel.
template <class Exec>
Stretching count_stretched_cells(Exec& exec, const CellTable& cells, const Fans& fans, const Point* points) {
  return exec.reduce("stretched cells", cells.count, Stretching{}, [=] PLANISH_HD(Index cell, Stretching & found) {
    constexpr double least = elongation_at(long_ratio);
    const Tensor own = spread_of(cells.outline(cell, points));
    if (trace(own) * trace(own) < 4 * least * least * determinant(own)) return;
    double common = elongation(own);
    for (int k = 0; k < cells.size(cell); ++k) {
      Tensor sum{0, 0, 0};
      bool valid = true;
      fans.for_each_corner(cells[cell][k], [&](Index corner) {
        const Outline outline = cells.outline(cells.cell_of(corner), points);
        const Tensor spread = spread_of(outline);
        valid = valid && outline.area() > 0;
        sum = sum + (1 / trace(spread)) * spread;
      });
      common = lesser(common, elongation(sum));
      if (!valid || common < least) return;
    }
    ++found.cells;
    found.in_layers += cells.is_movable(cell) && (cells.size(cell) == 4 || common > elongation_at(layer_ratio)) ? 1 : 0;
  });
}

template <class Exec>
Target choose_target(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  const Stretching stretched = count_stretched_cells(workspace.exec, mesh.cells, mesh.fans, mesh.points);
  const Index enough = std::max(mesh.cells.count / cells_per_stretched_cell, fewest_stretched_cells);
  if (stretched.cells < enough && stretched.in_layers < fewest_stretched_cells) return Target::shape;
  if (workspace.options.sweeps > 0) {
    warn(workspace.report, Code::stretching_kept,
         std::to_string(stretched.cells) + " cells look stretched on purpose, so sizes and stretching are kept");
  }
  return Target::input;
}

}  // namespace planish::detail
