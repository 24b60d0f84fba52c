// A depth buffer tells which cell covers which. Sorting cells by their own depth would fail on long slivers.
#include "apps/cli/occlusion.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "mesh/space.hpp"

namespace planish::app {
namespace {

using detail::Vector3;

/// Along each axis, so that little which a stroke would show falls between them.
constexpr double samples_per_pixel = 2;
/// In samples. Cells this close in depth both show, as where a surface is tangled.
constexpr double same_depth = 1;
/// In samples. A cell that falls between them is compared with the nearest, where a steep surface is this much higher.
constexpr double steep_rise = 4;
/// Cells may cover each other in a ring, and their layers would then rise without end.
constexpr int layering_rounds = 16;

class DepthBuffer {
 public:
  struct Sample {
    double depth = -Box::far;
    std::size_t owner = 0;
  };

  DepthBuffer(const Scene& scene, const Viewport& view)
      : scene_(scene),
        view_(view),
        columns_(static_cast<int>(view.size.x * samples_per_pixel) + 1),
        rows_(static_cast<int>(view.size.y * samples_per_pixel) + 1),
        samples_(static_cast<std::size_t>(columns_) * rows_) {}

  /// Calls `visit(sample, depth)` for each sample in the cell.
  template <class Visit>
  void scan(std::size_t cell, const Visit& visit) {
    const auto nodes = scene_.nodes(cell);
    for (std::size_t k = 2; k < nodes.size(); ++k) scan({place(nodes[0]), place(nodes[k - 1]), place(nodes[k])}, visit);
  }

  /// For a cell that has no sample.
  [[nodiscard]] bool shows_centre(std::size_t cell) {
    const auto nodes = scene_.nodes(cell);
    Vector3 centre{};
    for (const std::int32_t node : nodes) centre = centre + (1.0 / static_cast<double>(nodes.size())) * place(node);
    const int column = std::min(next_sample(centre.x - 0.5, columns_), columns_ - 1);
    const int row = std::min(next_sample(centre.y - 0.5, rows_), rows_ - 1);
    return centre.z + steep_rise >= at(column, row).depth;
  }

 private:
  /// The first at or after a coordinate, or `count` if there is none.
  static int next_sample(double coordinate, int count) {
    return coordinate > 0 ? static_cast<int>(std::min<double>(std::ceil(coordinate), count)) : 0;
  }

  Sample& at(int column, int row) { return samples_[static_cast<std::size_t>(row) * columns_ + column]; }

  [[nodiscard]] Vector3 place(std::int32_t node) const {
    const Point pixel = view_.pixel(scene_.points[node]);
    return samples_per_pixel * Vector3{pixel.x, pixel.y, scene_.depths[node] * std::min(view_.scale.x, view_.scale.y)};
  }

  template <class Visit>
  void scan(std::array<Vector3, 3> triangle, const Visit& visit) {
    std::ranges::sort(triangle, {}, &Vector3::y);
    const auto [top, middle, bottom] = triangle;
    for (int row = next_sample(top.y, rows_), end = next_sample(bottom.y, rows_); row < end; ++row) {
      const auto crossing = [row](const Vector3& a, const Vector3& b) {
        return a + (row - a.y) / (b.y - a.y) * (b - a);
      };
      Vector3 left = crossing(top, bottom);
      Vector3 right = row < middle.y ? crossing(top, middle) : crossing(middle, bottom);
      if (left.x > right.x) std::swap(left, right);
      for (int column = next_sample(left.x, columns_), last = next_sample(right.x, columns_); column < last; ++column) {
        visit(at(column, row), std::lerp(left.z, right.z, (column - left.x) / (right.x - left.x)));
      }
    }
  }

  const Scene& scene_;
  Viewport view_;
  int columns_;
  int rows_;
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<StackedCell> stack_cells(const Scene& scene, const std::vector<std::size_t>& cells, const Viewport& view) {
  std::vector<StackedCell> stack(cells.size());
  std::ranges::transform(cells, stack.begin(), [](std::size_t cell) { return StackedCell{cell}; });
  if (scene.depths.empty()) return stack;

  DepthBuffer buffer(scene, view);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    buffer.scan(cells[i], [i](DepthBuffer::Sample& sample, double depth) {
      if (depth > sample.depth) sample = {depth, i};
    });
  }

  std::vector<std::pair<std::size_t, std::size_t>> covers;  // a cell that shows, and one that lies over part of it
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t earlier = covers.size();
    bool shows = false;
    buffer.scan(cells[i], [&](const DepthBuffer::Sample& sample, double depth) {
      if (depth + same_depth >= sample.depth) {
        shows = true;
      } else if (covers.empty() || covers.back() != std::pair(i, sample.owner)) {
        covers.emplace_back(i, sample.owner);
      }
    });
    if (shows || (covers.size() == earlier && buffer.shows_centre(cells[i]))) continue;
    stack[i].layer = StackedCell::hidden;
    covers.resize(earlier);
  }
  for (int round = 0; round < layering_rounds; ++round) {
    for (const auto& [under, over] : covers) stack[under].layer = std::max(stack[under].layer, stack[over].layer + 1);
  }
  return stack;
}

}  // namespace planish::app
