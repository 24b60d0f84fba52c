#include "io/netcdf/centres.hpp"

#include "mesh/circumcentre.hpp"

namespace planish::io {
namespace {

using Kind = CentreRule::Kind;

/// Enough faces to meet an obtuse one, where the circumcentres differ.
constexpr std::size_t most_samples = 10'000;
/// In mean sides. Beyond this, on average, the points are not centres of these faces.
constexpr double farthest = 0.25;
/// In mean sides. Less than this is the rounding of large coordinates.
constexpr double least_gain = 1e-8;

Point centre_on_map(Kind kind, const Figure& figure, NodeSpan nodes, const SideCounts& sides) {
  if (kind == Kind::mean || figure.size() < 3) return figure.mean();
  if (kind == Kind::centroid) return figure.centroid();
  const auto counts = [&](int k) {
    return kind != Kind::solvers || sides(nodes[k], nodes[(k + 1) % nodes.size()]) > 1;
  };
  const detail::Circumcentre<double> centre(figure.size(), figure, counts);
  const bool is_free = kind == Kind::circumcentre && std::isfinite(length(centre.offset));
  return is_free ? centre.mean + centre.offset : centre.within(figure.size(), figure);
}

/// The mean distance, in mean sides and up to one.
double misfit(CentreRule rule, std::span<const Point> centres, const NodeLists& lists, const Places& places,
              const SideCounts& sides) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < lists.size(); i += 1 + lists.size() / most_samples) {
    if (lists[i].empty()) continue;
    const Figure figure(lists[i], places, rule.if_degrees);
    const Point miss = figure.map().to_map(centres[i]) - centre_on_map(rule.kind, figure, lists[i], sides);
    sum += std::fmin(length(miss) / figure.mean_side(), 1);
    ++count;
  }
  return count == 0 ? 1 : sum / count;
}

}  // namespace

Point CentreRule::centre_of(NodeSpan nodes, const Places& places, const SideCounts& sides) const {
  const Figure figure(nodes, places, if_degrees);
  return figure.map().from_map(centre_on_map(kind, figure, nodes, sides));
}

std::optional<CentreRule> rule_behind(std::span<const Point> centres, const NodeLists& lists, const Places& places,
                                      const SideCounts& sides, bool circumcentres) {
  std::array kinds{Kind::centroid, Kind::mean, Kind::solvers, Kind::inner_circumcentre, Kind::circumcentre};
  if (circumcentres) std::rotate(kinds.begin(), std::ranges::find(kinds, Kind::solvers), kinds.end());
  std::optional<CentreRule> best;
  double least = farthest;
  for (const Kind kind : kinds) {
    for (const LocalMap::Kind map : {LocalMap::Kind::degrees, LocalMap::Kind::sphere}) {
      if (map == LocalMap::Kind::sphere && !places.degrees) continue;
      const double own = misfit({kind, map}, centres, lists, places, sides);
      if (own > least - least_gain) continue;
      least = own;
      best = {kind, map};
    }
  }
  return best;
}

}  // namespace planish::io
