#include "apps/cli/drawing.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <compare>
#include <map>
#include <span>
#include <tuple>

#include "apps/cli/camera.hpp"
#include "apps/cli/scores.hpp"

namespace planish::app {
namespace {

constexpr int tile_pixels = 4;
constexpr double visible_area = 30;  // square pixels
constexpr double thin_pixels = 1.2;  // a dark outline would hide the colour of a thinner cell
constexpr std::size_t max_outlines = 12000;

constexpr int shades = 12;               // enough for a sphere to look round
constexpr double edge_on_dimming = 0.4;  // more would be taken for another quality

struct Paint {
  int bin = left_out_bin + 1;  ///< by default, of no cell
  int shade = 0;               ///< 0 for a cell that faces the viewer, and `shades` for one that is seen edge on

  Paint() = default;
  Paint(const Scene& scene, std::size_t cell)
      : bin(bin_of((*scene.quality)[cell])), shade(static_cast<int>(std::lround(shades * (1 - facing(scene, cell))))) {}

  [[nodiscard]] std::string color() const { return bin_color(bin, 1 - edge_on_dimming * shade / shades); }
  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 that the compiler compares with for a pointer
  friend auto operator<=>(const Paint&, const Paint&) = default;
};

/// SVG path data. Later ones are painted over earlier ones, so the greatest key comes first, and the worst cells last.
template <class Key>
using Paths = std::map<Key, std::string, std::greater<>>;

/// What is seen of a cell, in pixels.
struct Outline {  // NOLINT(bugprone-exception-escape): its moves throw only if those of Boost's container do
  Polygon corners;
  Paint paint;
  int layer;
  double area = 0;

  Outline(const Scene& scene, const Viewport& view, const StackedCell& shown)
      : corners(scene.outline(shown.cell, view)), paint(scene, shown.cell), layer(shown.layer) {
    for (std::size_t k = 0; k < corners.size(); ++k) area += corners[k].x * next(k).y - corners[k].y * next(k).x;
    area = std::abs(area) / 2;
  }
  [[nodiscard]] Point next(std::size_t k) const { return corners[(k + 1) % corners.size()]; }
  [[nodiscard]] bool is_thin() const {
    const Point extent = bounds(corners).size();
    return area < thin_pixels * std::hypot(extent.x, extent.y);
  }
};

class Tiles {
 public:
  explicit Tiles(Point size)
      : columns_(static_cast<int>(size.x) / tile_pixels + 1),
        rows_(static_cast<int>(size.y) / tile_pixels + 1),
        paints_(columns_ * rows_) {}

  /// Marks the tiles under the cell's edges and its centre, which is all of a cell too small or too thin to draw.
  void add(const Outline& cell) {
    const Point centre = bounds(cell.corners).centre();
    if (!cell.is_thin()) mark({centre.x / tile_pixels, centre.y / tile_pixels}, cell.paint);
    for (std::size_t k = 0; k < cell.corners.size(); ++k) {
      const Point from = cell.corners[k];
      const Point to = cell.next(k);
      const double length = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) / tile_pixels;
      const int steps = 1 + static_cast<int>(2 * length);
      for (int step = 0; step < steps; ++step) {
        const double t = static_cast<double>(step) / steps;
        mark({(from.x + t * (to.x - from.x)) / tile_pixels, (from.y + t * (to.y - from.y)) / tile_pixels}, cell.paint);
      }
    }
  }

  /// A horizontal stroke for each run of equal tiles.
  [[nodiscard]] std::string svg() const {
    Paths<Paint> paths;
    for (int row = 0; row < rows_; ++row) {
      const Paint* paints = &paints_[row * columns_];
      for (int start = 0, end = 0; start < columns_; start = end) {
        while (end < columns_ && paints[end] == paints[start]) ++end;
        if (paints[start] != Paint()) paths[paints[start]] += fmt::format("M{} {}h{}", start, row, end - start);
      }
    }
    std::string text =
        fmt::format(R"(<g transform='scale({}) translate(0 .5)' shape-rendering='crispEdges'>)", tile_pixels);
    for (const auto& [paint, data] : paths) text += fmt::format("\n<path stroke='{}' d='{}'/>", paint.color(), data);
    return text + "</g>\n";
  }

 private:
  void mark(Point tile, Paint paint) {
    if (!(tile.x >= 0 && tile.x < columns_ && tile.y >= 0 && tile.y < rows_)) return;
    Paint& worst = paints_[static_cast<int>(tile.y) * columns_ + static_cast<int>(tile.x)];
    worst = std::min(worst, paint);
  }

  int columns_;
  int rows_;
  std::vector<Paint> paints_;
};

/// In whole tenths of a pixel, each corner relative to the one before.
std::string path_data(const Outline& cell) {
  const auto tenths = [](double pixels) { return std::lround(10 * pixels); };
  const auto& corners = cell.corners;
  std::string data = fmt::format("M{} {}l", tenths(corners[0].x), tenths(corners[0].y));
  for (std::size_t k = 1; k < corners.size(); ++k) {
    data += fmt::format("{}{} {}", k == 1 ? "" : " ", tenths(corners[k].x) - tenths(corners[k - 1].x),
                        tenths(corners[k].y) - tenths(corners[k - 1].y));
  }
  return data + "z";
}

std::string svg(std::span<const Outline> cells) {
  if (cells.empty()) return "";
  Paths<std::tuple<int, bool, Paint>> paths;
  for (const Outline& cell : cells) paths[{cell.layer, !cell.is_thin(), cell.paint}] += path_data(cell);
  std::string text = "<g transform='scale(.1)' stroke='#334' stroke-width='4' stroke-linejoin='round'>";
  for (const auto& [key, data] : paths) {
    const auto& [layer, wide, paint] = key;
    const std::string stroke = wide ? "" : fmt::format(" stroke='{}' stroke-width='10'", paint.color());
    text += fmt::format("\n<path fill='{}'{} d='{}'/>", paint.color(), stroke, data);
  }
  return text + "</g>\n";
}

}  // namespace

std::string bin_color(int bin, double brightness) {
  if (bin == inverted_bin) return "#c000ff";
  if (bin == left_out_bin) return "#b4b4b4";
  // Red through pale yellow to blue, which the common kinds of colour blindness keep apart.
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{150, 10, 30}, {235, 100, 60}, {252, 205, 120}, {238, 243, 215}, {150, 200, 230}}};
  const double place = (bin + 0.5) / quality_bins * (stops.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  std::string color = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double value = std::lerp(stops[below][channel], stops[below + 1][channel], place - std::floor(place));
    color += fmt::format("{:02x}", std::lround(brightness * value));
  }
  return color;
}

std::string draw_cells(const Scene& scene, const std::vector<StackedCell>& cells, const Viewport& view) {
  Tiles tiles(view.size);
  std::vector<Outline> drawn;
  const std::size_t shown = cells.size() - std::ranges::count_if(cells, &StackedCell::is_hidden);
  for (const StackedCell& cell : cells) {
    if (cell.is_hidden()) continue;
    const Outline outline(scene, view, cell);
    if (shown <= max_outlines || outline.area >= visible_area) {
      drawn.push_back(outline);
    } else {
      tiles.add(outline);
    }
  }
  if (drawn.size() > max_outlines) {
    const auto cut = drawn.begin() + max_outlines;
    std::nth_element(drawn.begin(), cut, drawn.end(), [](auto& a, auto& b) { return a.area > b.area; });
    std::for_each(cut, drawn.end(), [&](const Outline& outline) { tiles.add(outline); });
    drawn.erase(cut, drawn.end());
  }
  const auto on_top =
      std::stable_partition(drawn.begin(), drawn.end(), [](const Outline& cell) { return cell.layer > 0; });
  return svg({drawn.begin(), on_top}) + tiles.svg() + svg({on_top, drawn.end()});
}

}  // namespace planish::app
