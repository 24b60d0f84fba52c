#include "apps/cli/scores.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "mesh/quantile.hpp"

namespace planish::app {
namespace {

/// A lost layer leaves a target that is taken from the damage, and would score it well. Measuring reports no target,
/// so there the qualities themselves tell.
bool has_cell_targets(const Mesh& mesh, const Outcome& outcome, const detail::Seams* seams) {
  if (!mesh.reference.empty()) return true;
  if (std::ranges::count(outcome.diagnostics, Code::layer_lost, &Diagnostic::code) > 0) return false;
  if (outcome.task == Task::smooth && mesh.adapt.empty()) return outcome.report.target == Target::input;
  constexpr double unseen = 1e-4;  // under the last digit that is shown
  const auto alike = [](double a, double b) { return std::isnan(a) || std::abs(a - b) < unseen; };
  return merged(seams, detail::Count{std::ranges::equal(mesh.quality, mesh.target_quality, alike) ? 0 : 1}).value > 0;
}

/// The quality that has so many cells below it.
double quality_at(std::vector<double>& cells, std::int64_t place, const detail::Seams* seams) {
  if (seams == nullptr) {
    std::ranges::nth_element(cells, cells.begin() + place);
    return cells[place];
  }
  std::vector<std::uint32_t> keys(cells.size());
  std::ranges::transform(cells, keys.begin(), [](double cell) { return detail::sort_key(cell); });
  std::ranges::sort(keys);
  return detail::from_sort_key(key_at(seams, keys, place));
}

Quality against_its_target(Quality quality, std::vector<double> cells, const detail::Seams* seams) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  const std::int64_t count = merged(seams, detail::Count{std::ssize(cells)}).value;
  if (count == 0) return quality;
  quality.worst = quality.target_worst;
  quality.mean = quality.target_mean;
  quality.min_cell = quality.target_min_cell;
  quality.min_location = quality.target_min_location;
  quality.min = merged(seams, detail::Least<double>{cells.empty() ? detail::infinity : std::ranges::min(cells)}).value;
  quality.histogram = {};
  for (const double cell : cells) ++quality.histogram.at(std::max(bin_of(cell), 0));
  for (std::size_t& bin : quality.histogram) bin = merged(seams, detail::Count{static_cast<std::int64_t>(bin)}).value;
  quality.p1 = quality_at(cells, count / 100, seams);
  return quality;
}

}  // namespace

int bin_of(double quality) {
  if (std::isnan(quality)) return left_out_bin;
  return quality > 0 ? std::min(static_cast<int>(quality * quality_bins), quality_bins - 1) : inverted_bin;
}

Scores::Scores(const Mesh& mesh, const Outcome& outcome, const detail::Seams* seams)
    : against_target(has_cell_targets(mesh, outcome, seams)),
      before(outcome.report.before),
      after(outcome.report.after) {
  if (!against_target) return;
  after = against_its_target(after, mesh.target_quality, seams);
  before = outcome.task == Task::smooth ? against_its_target(before, mesh.target_quality_before, seams) : after;
}

double Scores::bar_height(std::size_t count) const {
  const std::size_t most = std::max(std::ranges::max(before.histogram), std::ranges::max(after.histogram));
  return count == 0 ? 0 : std::log1p(count) / std::log1p(most);
}

}  // namespace planish::app
