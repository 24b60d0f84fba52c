#include "apps/cli/plot.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "apps/cli/drawing.hpp"
#include "apps/cli/summary.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"

namespace planish::app {
namespace {

// The layout of one column, in pixels: a heading, the whole mesh, and below it a close-up beside the histogram.
constexpr double margin = 24;
constexpr double column_width = 560;
constexpr double heading_height = 48;
constexpr double close_up_size = 200;
constexpr double caption_height = 30;
constexpr std::size_t marked_cells = 5;
constexpr double line_height = 19;

/// A zoom's box that is longer than this for its width is stretched, or a wall layer in it would be a line.
constexpr double longest_true_box = 4;
constexpr double stretched_height = 400;

/// The few of lowest quality, the lowest first.
std::vector<std::size_t> lowest_cells(const Scene& scene, const std::vector<std::size_t>& cells) {
  std::vector<std::size_t> lowest(std::min(cells.size(), marked_cells));
  const auto rank = [&](std::size_t cell) { return std::pair((*scene.quality)[cell], cell); };
  std::ranges::partial_sort_copy(cells, lowest, {}, rank, rank);
  return lowest;
}

/// The lowest that has a free node, and so could change. Failing that, the lowest.
std::size_t worst_cell(const Scene& scene, const std::vector<std::size_t>& cells) {
  const auto fixed = [&](std::int32_t node) { return scene.mesh->colors[node] < 0; };
  return std::ranges::min(cells, {}, [&](std::size_t cell) {
    return std::pair(std::ranges::all_of(scene.nodes(cell), fixed), (*scene.quality)[cell]);
  });
}

std::string label(Point at, std::string_view words, std::string_view style = "") {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' {}>{}</text>\n", at.x, at.y, style,
                     io::xml_escape(io::printable(words)));
}

std::string moved(Point by, const std::string& content) {
  return fmt::format("<g transform='translate({:.0f} {:.0f})'>\n{}</g>\n", by.x, by.y, content);
}

std::string clipped(const Viewport& view, const std::string& content) {
  return fmt::format("<svg width='{:.0f}' height='{:.0f}'>\n{}</svg>\n", view.size.x, view.size.y, content);
}

std::string marks(const Scene& scene, const std::vector<std::size_t>& cells, const Viewport& view) {
  std::string text;
  for (const std::size_t cell : lowest_cells(scene, cells)) {
    const Point at = bounds(view.show(scene.outline(cell))).centre();
    text += fmt::format(
        "<circle class='mark' cx='{:.1f}' cy='{:.1f}' r='{}' fill='none' stroke='black' stroke-width='{}'/>\n", at.x,
        at.y, text.empty() ? 13 : 9, text.empty() ? 3 : 1.5);
  }
  return text;
}

std::string histogram(const Quality& quality, const Scores& scores, Point size) {
  const double width = size.x / quality_bins;
  std::string text;
  for (int bin = 0; bin < quality_bins; ++bin) {
    const std::size_t count = quality.histogram.at(bin);
    const double height = size.y * scores.bar_height(count);
    text += fmt::format(
        "<rect class='bar' x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}' stroke='#334' "
        "stroke-width='.5'><title>{}</title></rect>\n",
        bin * width, size.y - height, width, height, bin_color(bin), grouped(count));
  }
  for (std::size_t count = 1; scores.bar_height(count) <= 1; count *= 10) {
    const double y = size.y * (1 - scores.bar_height(count));
    text += fmt::format("<path d='M0 {:.1f}h{:.0f}' stroke='black' opacity='.12'/>\n", y, size.x);
    text += label({-5, y + 4}, grouped(count), "text-anchor='end' font-size='11'");
  }
  text += fmt::format("<path d='M0 0v{:.0f}h{:.0f}' fill='none' stroke='#334'/>\n", size.y, size.x);
  for (const double tick : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    text += label({tick * size.x, size.y + 15}, fmt::format("{}", tick), "text-anchor='middle' font-size='11'");
  }
  return text;
}

/// What the two columns have in common.
struct Layout {
  Viewport whole;
  Viewport close_up;
  bool zoomed = false;
  std::string_view measure;

  [[nodiscard]] double lower_row() const { return heading_height + whole.size.y + caption_height; }
};

/// The column's width, and as much height as the box needs of a square.
Point panel_for(const Box& box) {
  constexpr double least_height = 100;
  const double height = box.size().y < box.size().x ? column_width * box.size().y / box.size().x : column_width;
  return {column_width, std::max(std::ceil(height), least_height)};
}

Viewport view_of_all(const Scene& before, const Scene& after) {
  constexpr double share = 0.995;  // leaves room for the boundary's stroke
  Box all = before.bounds();
  const Box later = after.bounds();
  all.add(later.low);
  all.add(later.high);
  return Viewport::around(all, panel_for(all), share);
}

Viewport view_of_zoom(const Box& box) {
  const auto [width, height] = box.size();
  if (std::max(width / height, height / width) > longest_true_box) {
    return Viewport::onto(box, {column_width, stretched_height});
  }
  return Viewport::around(box, {column_width * std::min(width / height, 1.0), panel_for(box).y}, 1);
}

Viewport close_up_of(const Scene& before, const Viewport& whole) {
  constexpr double share = 0.25;  // leaves room for the cell's neighbours
  const std::size_t cell = worst_cell(before, before.cells_in(whole));
  return Viewport::around(bounds(before.outline(cell)), {close_up_size, close_up_size}, share);
}

std::string frame(const Viewport& view) {
  return fmt::format("<rect width='{:.0f}' height='{:.0f}' fill='none' stroke='#334'/>\n", view.size.x, view.size.y);
}

std::string column(std::string_view title, const Scene& scene, const Quality& quality, const Layout& layout,
                   const Scores& scores) {
  std::string text = label({0, 16}, title, "font-size='18' font-weight='bold'");
  text += label({0, 37}, fmt::format("min {:.3f}, worst {:.3f}, mean {:.3f}, angles {:.1f}° to {:.1f}°, {} inverted",
                                     quality.min, quality.worst, quality.mean, quality.min_angle, quality.max_angle,
                                     grouped(quality.inverted)));
  const std::vector<std::size_t> cells = scene.cells_in(layout.whole);
  text +=
      moved({0, heading_height}, clipped(layout.whole, draw_cells(scene, cells, layout.whole)) +
                                     (layout.zoomed ? frame(layout.whole) : "") + marks(scene, cells, layout.whole));

  const double top = layout.lower_row();
  const Viewport& close_up = layout.close_up;
  text += label({0, top - 7}, "Where the worst free cell was");
  text += moved({0, top}, clipped(close_up, draw_cells(scene, scene.cells_in(close_up), close_up)) + frame(close_up));
  const double left = close_up_size + 76;
  text += label({left, top - 7}, fmt::format("Cells by {}", layout.measure));
  return text + moved({left, top}, histogram(quality, scores, {column_width - left, close_up_size - 16}));
}

std::string zoom_note(const Box& box, const Viewport& view) {
  const double stretch = view.scale.y / view.scale.x;
  const std::string distortion = stretch == 1
                                     ? ""
                                     : fmt::format(", stretched {:.4g} times {}", std::max(stretch, 1 / stretch),
                                                   stretch > 1 ? "in height" : "in width");
  return fmt::format("Zoomed to ({}, {}) - ({}, {}){}. The figures and histograms are of the whole mesh.", box.low.x,
                     box.low.y, box.high.x, box.high.y, distortion);
}

std::string legend(const Outcome& outcome) {
  return fmt::format(
      "{}: {} cells. Rings mark the lowest. Cells too small to draw take the colour of the worst nearby.{}",
      std::filesystem::path(outcome.input).filename().string(), grouped(outcome.report.cells),
      outcome.report.before.inverted > 0 ? " Inverted cells are violet." : "");
}

}  // namespace

Plot::Plot(const Mesh& mesh, const Options& options, const std::optional<Box>& zoom)
    : projection_(mesh, options),
      input_cells_(mesh.connectivity),
      before_{&mesh, input_cells_, projection_.points(mesh)},
      zoom_(zoom) {
  if (!zoom) return;
  const Box box = projection_.box(*zoom);
  const Point reach = before_.bounds().size();
  if (std::min(box.size().x, box.size().y) < std::numeric_limits<double>::epsilon() * std::max(reach.x, reach.y)) {
    throw ArgumentError("--zoom: the box is thinner than the rounding of this mesh's coordinates");
  }
  if (before_.cells_in(view_of_zoom(box)).empty()) throw ArgumentError("--zoom: no cell is in the box");
}

std::string Plot::svg(const Outcome& outcome, const Scores& scores) {
  const Mesh& mesh = *before_.mesh;
  const bool by_target = scores.against_target;
  before_.quality = by_target ? &mesh.target_quality_before : &mesh.quality_before;
  const Scene after{&mesh, mesh.connectivity, projection_.points(mesh),
                    by_target ? &mesh.target_quality : &mesh.quality};
  const Viewport whole = zoom_ ? view_of_zoom(projection_.box(*zoom_)) : view_of_all(before_, after);
  const char* measure = by_target        ? "quality against their target"
                        : outcome.metric ? "quality in the metric"
                                         : "shape quality";
  const Layout layout{whole, close_up_of(before_, whole), zoom_.has_value(), measure};

  std::string text = moved({margin, margin}, column("Before", before_, scores.before, layout, scores));
  text += moved({column_width + 2.5 * margin, margin}, column("After", after, scores.after, layout, scores));
  double y = margin + layout.lower_row() + close_up_size + caption_height - line_height;
  const auto caption = [&](std::string_view words, std::string_view style) {
    y += line_height;
    text += label({margin, y}, words, style);
  };
  constexpr std::string_view grey = "fill='#556'";
  caption(changes(outcome), "");
  caption(solver_measures(outcome), "");
  caption(legend(outcome), grey);
  if (by_target)
    caption(
        "Colours and figures judge each cell against its target, so cells that are kept as stretched are not drawn as "
        "bad.",
        grey);
  if (zoom_) caption(zoom_note(*zoom_, whole), grey);
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' viewBox='0 0 {0:.0f} {1:.0f}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      2 * column_width + 3.5 * margin, y + margin, text);
}

}  // namespace planish::app
