#include "apps/cli/plot.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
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

/// Drops the coordinate that is constant. Degrees of longitude are shortened to their length at the mean latitude.
std::vector<Point> laid_flat(const std::vector<double>& xyz, const Mesh& mesh, const Options& options) {
  std::array<Box, 3> ranges;
  for (const std::int32_t node : mesh.connectivity) {
    for (std::size_t axis = 0; axis < 3; ++axis) ranges[axis].add({mesh.points[3 * std::size_t(node) + axis], 0});
  }
  std::size_t normal = 2;
  for (std::size_t axis = 0; axis < 2 && !options.z_as_field; ++axis) {
    if (ranges[axis].size().x < ranges[normal].size().x) normal = axis;
  }
  const std::size_t across = normal == 0 ? 1 : 0;
  const std::size_t up = normal == 2 ? 1 : 2;
  const double squeeze = options.lonlat ? std::cos(ranges[up].centre().x * std::numbers::pi / 180) : 1;
  std::vector<Point> points(xyz.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {squeeze * xyz[3 * i + across], xyz[3 * i + up]};
  return points;
}

/// The few cells of lowest quality, the lowest first.
std::vector<std::size_t> lowest_cells(const std::vector<double>& quality) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < quality.size(); ++cell) {
    auto place = cells.end();
    while (place != cells.begin() && quality[cell] < quality[place[-1]]) --place;
    cells.insert(place, cell);
    if (cells.size() > marked_cells) cells.pop_back();
  }
  return cells;
}

/// The lowest cell that has a free node, and so could change. Failing that, the lowest.
std::size_t worst_cell(const Scene& scene) {
  const auto rank = [&](std::size_t cell) {
    const auto fixed = [&](std::int32_t node) { return scene.mesh->colors[node] < 0; };
    return std::pair(std::ranges::all_of(scene.nodes(cell), fixed), (*scene.quality)[cell]);
  };
  std::size_t worst = 0;
  for (std::size_t cell = 1; cell < scene.mesh->cell_count(); ++cell) {
    if (rank(cell) < rank(worst)) worst = cell;
  }
  return worst;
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

std::string marks(const Scene& scene, const Viewport& view) {
  std::string text;
  for (const std::size_t cell : lowest_cells(*scene.quality)) {
    const Point at = view.pixel(scene.bounds(cell).centre());
    text += fmt::format(
        "<circle class='mark' cx='{:.1f}' cy='{:.1f}' r='{}' fill='none' stroke='black' stroke-width='{}'/>\n", at.x,
        at.y, text.empty() ? 13 : 9, text.empty() ? 3 : 1.5);
  }
  return text;
}

std::string histogram(const Quality& quality, const Report& report, Point size) {
  const double width = size.x / quality_bins;
  std::string text;
  for (int bin = 0; bin < quality_bins; ++bin) {
    const std::size_t count = quality.histogram.at(bin);
    const double height = size.y * bar_height(count, report);
    text += fmt::format(
        "<rect class='bar' x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}' stroke='#334' "
        "stroke-width='.5'><title>{}</title></rect>\n",
        bin * width, size.y - height, width, height, bin_color(bin), grouped(count));
  }
  for (std::size_t count = 1; bar_height(count, report) <= 1 && count <= report.cells; count *= 10) {
    const double y = size.y * (1 - bar_height(count, report));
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

  [[nodiscard]] double lower_row() const { return heading_height + whole.size.y + caption_height; }
};

Layout lay_out(const Scene& before, const Scene& after) {
  Box all;
  for (const std::int32_t node : before.mesh->connectivity) {
    all.add(before.points[node]);
    all.add(after.points[node]);
  }
  const double height = all.size().y < all.size().x ? column_width * all.size().y / all.size().x : column_width;
  Viewport whole = Viewport::around(all, {column_width, std::max(std::ceil(height), 100.0)});
  whole.scale *= 0.995;  // room for the boundary's stroke

  Viewport close_up = Viewport::around(before.bounds(worst_cell(before)), {close_up_size, close_up_size});
  close_up.scale /= 4;
  return {whole, close_up};
}

std::string column(std::string_view title, const Scene& scene, const Quality& quality, const Layout& layout,
                   const Outcome& outcome) {
  std::string text = label({0, 16}, title, "font-size='18' font-weight='bold'");
  text += label({0, 37}, fmt::format("min {:.3f}, worst {:.3f}, mean {:.3f}, angles {:.1f}° to {:.1f}°, {} inverted",
                                     quality.min, quality.worst, quality.mean, quality.min_angle, quality.max_angle,
                                     grouped(quality.inverted)));
  text +=
      moved({0, heading_height}, clipped(layout.whole, draw_cells(scene, layout.whole)) + marks(scene, layout.whole));

  const double top = layout.lower_row();
  const std::string frame = fmt::format("<rect width='{0}' height='{0}' fill='none' stroke='#334'/>\n", close_up_size);
  text += label({0, top - 7}, "Where the worst free cell was");
  text += moved({0, top}, clipped(layout.close_up, draw_cells(scene, layout.close_up)) + frame);
  const double left = close_up_size + 76;
  text += label({left, top - 7}, outcome.metric ? "Cells by quality in the metric" : "Cells by shape quality");
  return text + moved({left, top}, histogram(quality, outcome.report, {column_width - left, close_up_size - 16}));
}

}  // namespace

double bar_height(std::size_t count, const Report& report) {
  const std::size_t most =
      std::max(std::ranges::max(report.before.histogram), std::ranges::max(report.after.histogram));
  return count == 0 ? 0 : std::log1p(count) / std::log1p(most);
}

std::string plot(const Mesh& mesh, const std::vector<double>& points_before, const Outcome& outcome,
                 const Options& options) {
  const Scene before{&mesh, laid_flat(points_before, mesh, options), &mesh.quality_before};
  const Scene after{&mesh, laid_flat(mesh.points, mesh, options), &mesh.quality};
  const Layout layout = lay_out(before, after);
  const Point size{2 * column_width + 3.5 * margin, layout.lower_row() + close_up_size + caption_height + 2 * margin};
  const std::string name = std::filesystem::path(outcome.input).filename();
  const std::string caption = fmt::format(
      "{}: {} cells. Rings mark the lowest. Cells too small to draw take the colour of the worst nearby.{}", name,
      grouped(mesh.cell_count()), outcome.report.before.inverted > 0 ? " Inverted cells are violet." : "");
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' viewBox='0 0 {0:.0f} {1:.0f}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n{2}{3}{4}</svg>\n",
      size.x, size.y, moved({margin, margin}, column("Before", before, outcome.report.before, layout, outcome)),
      moved({column_width + 2.5 * margin, margin}, column("After", after, outcome.report.after, layout, outcome)),
      label({margin, size.y - margin}, caption, "fill='#556'"));
}

}  // namespace planish::app
