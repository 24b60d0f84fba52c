// Gives each cell the mean of the input's values over the area that it now covers, which keeps their integral.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "smoothing/flip/new_cells.hpp"
#include "smoothing/resample.hpp"
#include "smoothing/surface/gap.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// An input triangle that a cell touches, and the area that they share.
struct Overlap {
  Index triangle;
  double area;
};

/// A triangle, cut down by the sides of a convex cell (Sutherland and Hodgman, 1974).
class Clipping {
 public:
  PLANISH_INLINE Clipping(const Point& a, const Point& b, const Point& c) : corners_{a, b, c} {}

  PLANISH_INLINE void keep_left_of(const Point& from, const Point& to) {
    const Clipping whole = *this;
    // Not `cross`, whose fused form does not give 0 at `to`.
    const auto depth = [&](const Point& p) {
      return (to.x - from.x) * (p.y - from.y) - (to.y - from.y) * (p.x - from.x);
    };
    size_ = 0;
    for (int k = 0; k < whole.size_; ++k) {
      const Point& p = whole.corners_[k];
      const Point& q = whole.corners_[k + 1 < whole.size_ ? k + 1 : 0];
      const double here = depth(p), there = depth(q);
      if (here >= 0) add(p);
      if ((here > 0 && there < 0) || (here < 0 && there > 0)) add(p + (here / (here - there)) * (q - p));
    }
  }
  [[nodiscard]] PLANISH_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] PLANISH_INLINE double area() const {
    double twice = 0;
    for (int k = 2; k < size_; ++k) twice += cross(corners_[k - 1] - corners_[0], corners_[k] - corners_[0]);
    return magnitude(twice) / 2;
  }

 private:
  static constexpr int most = 8;  ///< four cuts add four corners; more would be rounding, and have no area
  PLANISH_INLINE void add(const Point& p) {
    if (size_ < most) corners_[size_++] = p;
  }

  Point corners_[most];
  int size_ = 3;
};

struct Remapper {
  /// A smaller share of a cell's area is the rounding of an edge that it has in common with the input.
  static constexpr double least_share = 1e-12;

  Sampler sampler;
  WorkingView mesh;
  Barriers barriers;
  Rows<const double> from;  ///< NaN where data is missing
  Rows<double> to;

  /// Returns false, with nothing done, if the cell touches more triangles than the list has room for.
  PLANISH_FUNCTION bool remap(Index cell, Overlap* list, int room) const {
    if (!has_changed(cell) || !(curved() || quality_of(mesh.cells.outline(cell, sampler.points)) > 0)) return true;
    const int count = find_overlaps(cell, list, room);
    if (count == none) return false;
    const double least = least_share * mesh.cells.area(cell, sampler.positions());
    for (std::size_t k = 0; k < from.stride; ++k) {
      // As a change from one of the values, so that a constant keeps its bits.
      double first = 0, sum = 0, area = 0;
      for (int i = 0; i < count; ++i) {
        const Index source = sampler.input.cells.cell_of(list[i].triangle);
        const double value = from[source][k];
        if (!(list[i].area > least) || !finite(value) || !barriers.same_region(cell, source)) continue;
        if (area == 0) first = value;
        sum += list[i].area * (value - first);
        area += list[i].area;
      }
      if (area > 0) to[cell][k] = first + sum / area;
    }
    return true;
  }

 private:
  [[nodiscard]] PLANISH_INLINE bool curved() const { return sampler.heights != nullptr; }

  [[nodiscard]] PLANISH_INLINE bool has_changed(Index cell) const {
    bool found = is_flipped(mesh, sampler.input, cell);
    for (int k = 0; k < mesh.cells.size(cell); ++k) found = found || sampler.has_moved(mesh.cells[cell][k]);
    return found;
  }

  /// Spreads from the triangles that hold the cell's nodes. On a surface, some of those lie beyond a feature, so it
  /// starts from the one under the cell's middle, and measures shadows on the cell.
  PLANISH_INLINE int find_overlaps(Index cell, Overlap* list, int room) const {
    int count = 0;
    const auto add = [&](Index triangle) {
      for (int i = 0; i < count && triangle != none; ++i) triangle = list[i].triangle == triangle ? none : triangle;
      if (triangle != none && count < room) list[count++].triangle = triangle;
    };
    const Index* corners = mesh.cells[cell];
    const Axes axes = curved() ? Axes::round(unit(mesh.cells.normal(cell, sampler.positions()))) : Axes{};
    const Shadows own{sampler.positions(), sampler.positions()[corners[0]], axes};
    const Shadows input{sampler.input.positions(), own.origin, axes};
    if (curved()) {
      const Point middle = (1.0 / 3) * (own[corners[1]] + own[corners[2]]);
      add(sampler.input.walk(sampler.input.whole(triangle_near(mesh, cell)), middle, input).triangle.id);
    }
    for (int k = 0; k < mesh.cells.size(cell) && !curved(); ++k) {
      const Index node = corners[k];
      add(node < sampler.free_nodes ? sampler.triangles[node].id : sampler.input.triangle_at(mesh.input_node(node)));
    }
    for (int i = 0, seeds = count; i < count && count < room; ++i) {
      const Clipping shared = clipped(cell, own, list[i].triangle, input);
      list[i].area = shared.area();
      for (int k = 0; k < 3 && (i < seeds || !shared.empty()); ++k) add(sampler.input.across(list[i].triangle, k));
    }
    return count < room ? count : none;
  }

  [[nodiscard]] PLANISH_INLINE Clipping clipped(Index cell, const Shadows& own, Index triangle,
                                                const Shadows& input) const {
    const InputTriangle other = sampler.input.whole(triangle);
    Clipping shared(input[other.node[0]], input[other.node[1]], input[other.node[2]]);
    for (int k = 0; k < mesh.cells.size(cell) && !shared.empty(); ++k)
      shared.keep_left_of(own[mesh.cells[cell][k]], own[mesh.cells.wedge(mesh.cells.corner(cell, k)).next]);
    return shared;
  }
};

template <class Exec>
void remap_cells(Exec& exec, const Remapper& remapper) {
  constexpr int usual_room = 48;  // a cell that has moved by its own size touches about 20 triangles
  auto large = exec.filter("remap cells", remapper.mesh.cells.count, [=] PLANISH_HD(Index cell) {
    Overlap list[usual_room];
    return remapper.remap(cell, list, usual_room) ? none : cell;
  });
  for (int room = 2 * usual_room; large.size() > 0; room *= 2) {
    const auto lists = exec.template allocate<Overlap>(large.size() * room);
    const Rows<Overlap> list{lists.data(), static_cast<std::size_t>(room)};
    const Index* cell = large.data();
    large = exec.filter("remap large cells", large.size(),
                        [=] PLANISH_HD(Index i) { return remapper.remap(cell[i], list[i], room) ? none : cell[i]; });
  }
}

/// The caller's cell fields on the working mesh. Missing data stays in its cell, and does not spread.
template <class Exec>
std::vector<Buffer<Exec, double>> remap_cell_fields(Workspace<Exec>& workspace, const Sampler& sampler) {
  Exec& exec = workspace.exec;
  const WorkingView mesh = workspace.mesh.view();
  const auto cells = static_cast<std::size_t>(mesh.cells.count);
  std::size_t width = 0;
  for (const FieldView& field : workspace.caller.cell_fields) width += field.components;
  // All fields side by side, so that the overlaps are found once.
  const auto old_values = exec.template allocate<double>(cells * width);
  std::vector<Buffer<Exec, double>> fields;
  Rows<double> old{old_values.data(), width};
  for (const FieldView& field : workspace.caller.cell_fields) {
    const int components = field.components;
    const auto loan = exec.borrow(static_cast<const double*>(field.values), cells, components);
    const Rows<const double> given = loan.rows;
    const Rows<double> copy{fields.emplace_back(exec.template allocate<double>(cells * components)).data(),
                            given.stride};
    const NoData missing = workspace.missing_in(field);
    exec.for_each("gather cell field", cells, [=] PLANISH_HD(Index cell) {
      for (int k = 0; k < components; ++k)
        old[cell][k] = missing(copy[cell][k] = given[cell][k]) ? not_a_number : given[cell][k];
    });
    old.data += components;
  }
  const auto new_values = copy_of(exec, old_values);
  old.data = old_values.data();
  Rows<double> fresh{new_values.data(), width};
  remap_cells(exec, {sampler, mesh, workspace.barriers.view(nullptr), {old.data, width}, fresh});
  for (const auto& field : fields) {
    const Rows<double> to{field.data(), field.size() / cells};
    exec.for_each("scatter cell field", cells, [=] PLANISH_HD(Index cell) {
      for (std::size_t k = 0; k < to.stride; ++k) {
        if (finite(old[cell][k])) to[cell][k] = fresh[cell][k];
      }
    });
    old.data += to.stride;
    fresh.data += to.stride;
  }
  return fields;
}

}  // namespace planish::detail
