#include "apps/cli/plot.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "apps/cli/close_up.hpp"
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
std::vector<StackedCell> lowest_cells(const Scene& scene, std::vector<StackedCell> cells) {
  std::erase_if(cells, [&](const StackedCell& one) { return std::isnan((*scene.quality)[one.cell]); });
  std::vector<StackedCell> lowest(std::min(cells.size(), marked_cells));
  const auto rank = [&](const StackedCell& one) { return std::pair((*scene.quality)[one.cell], one.cell); };
  std::ranges::partial_sort_copy(cells, lowest, {}, rank, rank);
  return lowest;
}

/// The lowest that has a free node, and so could change. Failing that, the lowest.
std::size_t worst_cell(const Scene& scene, const std::vector<std::size_t>& cells) {
  const auto fixed = [&](std::int32_t node) { return scene.mesh->colors[node] < 0; };
  return std::ranges::min(cells, {}, [&](std::size_t cell) {
    const double quality = (*scene.quality)[cell];
    return std::pair(std::ranges::all_of(scene.nodes(cell), fixed), std::isnan(quality) ? Box::far : quality);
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

std::string marks(const Scene& scene, const std::vector<StackedCell>& cells, const Viewport& view) {
  std::string text;
  for (const StackedCell& low : lowest_cells(scene, cells)) {
    const Point at = bounds(scene.outline(low.cell, view)).centre();
    text += fmt::format(
        "<circle class='mark' cx='{:.1f}' cy='{:.1f}' r='{}' fill='none' stroke='black' stroke-width='{}'{}/>\n", at.x,
        at.y, text.empty() ? 13 : 9, text.empty() ? 3 : 1.5, low.is_hidden() ? " stroke-dasharray='3'" : "");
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
  Camera camera;
  Viewport whole;
  CloseUp close_up;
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
  all.add(after.bounds());
  return Viewport::around(all, panel_for(all), share);
}

/// This camera, or the opposite one if only that sees the worst cell.
Camera seeing_the_worst(const Camera& camera, const Moment& moment) {
  for (const Camera& side : {camera, camera.opposite()}) {
    const Scene scene = side.scene(moment);
    const Viewport view = view_of_all(scene, scene);
    const std::vector<std::size_t> cells = scene.cells_in(view);
    const std::vector<StackedCell> stack = stack_cells(scene, cells, view);
    if (!std::ranges::find(stack, worst_cell(scene, cells), &StackedCell::cell)->is_hidden()) return side;
  }
  return camera;
}

/// A box in true coordinates, in those of the mesh's points.
Box from_origin(const Box& box, const Mesh& mesh) {
  const auto [x, y, z] = origin_of(mesh);
  return {{box.low.x - x, box.low.y - y}, {box.high.x - x, box.high.y - y}};
}

Viewport view_of_zoom(const Box& box) {
  const auto [width, height] = box.size();
  if (std::max(width / height, height / width) > longest_true_box) {
    return Viewport::onto(box, {column_width, stretched_height});
  }
  return Viewport::around(box, {column_width * std::min(width / height, 1.0), panel_for(box).y}, 1);
}

std::string frame(const Viewport& view) {
  return fmt::format("<rect width='{:.0f}' height='{:.0f}' fill='none' stroke='#334'/>\n", view.size.x, view.size.y);
}

std::string column(std::string_view title, const Moment& moment, const Quality& quality, const Layout& layout,
                   const Scores& scores) {
  std::string text = label({0, 16}, title, "font-size='18' font-weight='bold'");
  text += label({0, 37}, fmt::format("min {:.3f}, worst {:.3f}, mean {:.3f}, angles {:.1f}° to {:.1f}°, {} inverted",
                                     quality.min, quality.worst, quality.mean, quality.min_angle, quality.max_angle,
                                     grouped(quality.inverted)));
  const Scene scene = layout.camera.scene(moment);
  const std::vector<StackedCell> cells = stack_cells(scene, scene.cells_in(layout.whole), layout.whole);
  text +=
      moved({0, heading_height}, clipped(layout.whole, draw_cells(scene, cells, layout.whole)) +
                                     (layout.zoomed ? frame(layout.whole) : "") + marks(scene, cells, layout.whole));

  const double top = layout.lower_row();
  const Viewport& close_up = layout.close_up.view();
  text += label({0, top - 7}, "Where the worst free cell was");
  text += moved({0, top}, clipped(close_up, layout.close_up.cells(moment)) + frame(close_up));
  const double left = close_up_size + 76;
  text += label({left, top - 7}, fmt::format("Cells by {}", layout.measure));
  return text + moved({left, top}, histogram(quality, scores, {column_width - left, close_up_size - 16}));
}

std::string zoom_note(const Box& box, const Viewport& view, const Camera& camera) {
  const double stretch = view.scale.y / view.scale.x;
  const std::string distortion = stretch == 1
                                     ? ""
                                     : fmt::format(", stretched {:.4g} times {}", std::max(stretch, 1 / stretch),
                                                   stretch > 1 ? "in height" : "in width");
  return fmt::format("Zoomed to ({}, {}) - ({}, {}) in {}{}. The figures and histograms are of the whole mesh.",
                     box.low.x, box.low.y, box.high.x, box.high.y, camera.coordinates(), distortion);
}

std::string legend(const Outcome& outcome) {
  const Quality& before = outcome.report.before;
  return fmt::format(
      "{}: {} cells. Rings mark the lowest. Cells too small to draw take the colour of the worst nearby.{}{}",
      std::filesystem::path(outcome.input).filename().string(), grouped(outcome.report.cells),
      before.inverted > 0 ? " Inverted cells are violet." : "", before.left_out > 0 ? " Grey cells are left out." : "");
}

std::string surface_note(const Camera& camera) {
  const auto [x, y, z] = camera.direction();
  return fmt::format(
      "A curved surface, seen from the direction ({:.2g}, {:.2g}, {:.2g}). A dashed ring marks a hidden cell. The "
      "close-up faces its cell.",
      x + 0.0, y + 0.0, z + 0.0);
}

}  // namespace

Plot::Plot(const Mesh& mesh, const Options& options, const std::optional<Box>& zoom)
    : mesh_(mesh),
      input_points_(mesh.points),
      input_cells_(mesh.connectivity),
      camera_(Camera::on_level_plane(mesh, options)),
      zoom_(zoom) {
  if (!zoom) return;
  if (!camera_) camera_ = Camera::along_axis(mesh);
  const Scene scene = camera_->scene({mesh, input_points_, input_cells_});
  const Box box = camera_->box(from_origin(*zoom, mesh));
  const Point reach = scene.bounds().size();
  if (std::min(box.size().x, box.size().y) < std::numeric_limits<double>::epsilon() * std::max(reach.x, reach.y)) {
    throw ArgumentError("--zoom: the box is thinner than the rounding of this mesh's coordinates");
  }
  if (scene.cells_in(view_of_zoom(box)).empty()) {
    throw ArgumentError("--zoom: no cell is in the box, which is in " + camera_->coordinates());
  }
}

std::string Plot::svg(const Outcome& outcome, const Scores& scores) const {
  const bool by_target = scores.against_target;
  const bool curved = outcome.report.before.surface;
  const Moment before{mesh_, input_points_, input_cells_,
                      by_target ? &mesh_.target_quality_before : &mesh_.quality_before};
  const Moment after{mesh_, mesh_.points, mesh_.connectivity, by_target ? &mesh_.target_quality : &mesh_.quality};
  const Camera camera = camera_  ? *camera_
                        : curved ? seeing_the_worst(Camera::oblique(mesh_), before)
                                 : Camera::on_tilted_plane(mesh_);
  const Scene first = camera.scene(before);
  const Viewport whole =
      zoom_ ? view_of_zoom(camera.box(from_origin(*zoom_, mesh_))) : view_of_all(first, camera.scene(after));
  const char* measure = by_target        ? "quality against their target"
                        : outcome.metric ? "quality in the metric"
                                         : "shape quality";
  const Layout layout{camera,
                      whole,
                      {before, camera, worst_cell(first, first.cells_in(whole)), close_up_size},
                      zoom_.has_value(),
                      measure};

  std::string text = moved({margin, margin}, column("Before", before, scores.before, layout, scores));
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
  if (curved) caption(surface_note(camera), grey);
  if (zoom_) caption(zoom_note(*zoom_, whole, camera), grey);
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' viewBox='0 0 {0:.0f} {1:.0f}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      2 * column_width + 3.5 * margin, y + margin, text);
}

}  // namespace planish::app
