#include "io/rules/periodic.hpp"

#include <cmath>
#include <complex>
#include <tuple>

#include "io/text.hpp"
#include "mesh/warn.hpp"

namespace planish::io {
namespace {

using Place = std::complex<double>;

/// Of a marker's mean edge: far above the rounding of printed coordinates, and below any deliberate difference.
constexpr double match_tolerance = 0.01;
/// A marker is compared with so many of those nearest to it in size, and in so many turns, to keep the time linear.
/// Where more would fit, they are nearly always copies as well.
constexpr std::size_t most_partners = 32;
constexpr std::size_t most_turns = 8;

/// Sorts places along a direction that no side of a real mesh is square to.
double askew(Place p) { return 0.8253 * p.real() + 0.5647 * p.imag(); }

struct Marker {
  std::int64_t tag = 0;
  std::vector<std::int32_t> nodes;
  double length = 0;
  Place centre;
  std::vector<Place> places;  ///< from the centre, in order of `askew`
  Place farthest;
  bool copied = false;

  [[nodiscard]] double tolerance() const { return match_tolerance * length / static_cast<double>(nodes.size()); }

  [[nodiscard]] bool has_node_at(Place place) const {
    const double reach = tolerance();
    auto next = std::ranges::lower_bound(places, askew(place) - reach, {}, askew);
    for (; next != places.end() && askew(*next) <= askew(place) + reach; ++next) {
      if (std::abs(*next - place) <= reach) return true;
    }
    return false;
  }
};

std::vector<Marker> markers_of(const Mesh& mesh, std::span<const std::int64_t> line_tags) {
  const auto place = [&](std::size_t node) { return Place(mesh.points[3 * node], mesh.points[3 * node + 1]); };
  std::map<std::int64_t, Marker> by_tag;
  for (std::size_t line = 0; line < line_tags.size(); ++line) {
    Marker& marker = by_tag[line_tags[line]];
    const std::int32_t* ends = &mesh.lines[2 * line];
    marker.nodes.insert(marker.nodes.end(), ends, ends + 2);
    marker.length += std::abs(place(ends[0]) - place(ends[1]));
  }
  std::vector<Marker> markers;
  for (auto& [tag, marker] : by_tag) {
    std::vector<std::int32_t>& nodes = marker.nodes;
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    marker.tag = tag;
    for (const std::int32_t node : nodes) marker.centre += place(node) / static_cast<double>(nodes.size());
    // The ends of a single line never slide.
    if (nodes.size() < 3 || !std::isnormal(marker.length) || !std::isfinite(std::norm(marker.centre))) continue;
    for (const std::int32_t node : nodes) marker.places.push_back(place(node) - marker.centre);
    std::ranges::sort(marker.places, {}, askew);
    marker.farthest = std::ranges::max(marker.places, {}, [](Place p) { return std::abs(p); });
    markers.push_back(std::move(marker));
  }
  std::ranges::sort(markers, {}, [](const Marker& m) { return std::tuple(m.nodes.size(), m.length, m.tag); });
  return markers;
}

bool is_copy(const Marker& from, const Marker& to) {
  // The two sides of a seam between zones lie on each other, and are held for that.
  if (std::abs(from.centre - to.centre) <= to.tolerance()) return false;
  std::size_t turns = 0;
  for (const Place image : to.places) {
    if (std::abs(std::abs(image) - std::abs(from.farthest)) > to.tolerance()) continue;
    const Place turn = image / from.farthest;
    if (std::ranges::all_of(from.places, [&](Place p) { return to.has_node_at(turn * p); })) return true;
    if (++turns == most_turns) break;
  }
  return false;
}

}  // namespace

void pin_periodic_markers(Mesh& mesh, std::span<const std::int64_t> line_tags,
                          const std::map<std::int64_t, std::string>& names) {
  std::vector<Marker> markers = markers_of(mesh, line_tags);
  for (std::size_t i = 0; i < markers.size(); ++i) {
    for (std::size_t k = i + 1; k < std::min(markers.size(), i + 1 + most_partners); ++k) {
      Marker& a = markers[i];
      Marker& b = markers[k];
      if (a.nodes.size() == b.nodes.size() && !(a.copied && b.copied) && is_copy(a, b)) a.copied = b.copied = true;
    }
  }
  const auto held = [&](std::int32_t node) { return !mesh.pinned.empty() && mesh.pinned[node] != 0; };
  std::erase_if(markers, [&](const Marker& m) { return !m.copied || std::ranges::all_of(m.nodes, held); });
  if (markers.empty()) return;
  std::ranges::sort(markers, {}, &Marker::tag);
  std::vector<std::string> pinned;
  for (const Marker& marker : markers) {
    for (const std::int32_t node : marker.nodes) pin(mesh, node);
    pinned.push_back(names.contains(marker.tag) ? names.at(marker.tag) : cat(marker.tag));
  }
  detail::warn(
      mesh, Code::periodic_pinned,
      "markers that are shifted or turned copies of each other may be periodic, so their nodes do not slide: " +
          quote_all(pinned));
}

}  // namespace planish::io
