#include "apps/cli/scores.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace planish::app {
namespace {

/// A lost layer leaves a target that is taken from the damage, and would score it well. Measuring reports no target,
/// so there the qualities themselves tell.
bool has_cell_targets(const Mesh& mesh, const Outcome& outcome) {
  if (!mesh.reference.empty()) return true;
  if (std::ranges::count(outcome.diagnostics, Code::layer_lost, &Diagnostic::code) > 0) return false;
  if (outcome.task == Task::smooth && mesh.adapt.empty()) return outcome.report.target == Target::input;
  constexpr double unseen = 1e-4;  // under the last digit that is shown
  const auto alike = [](double a, double b) { return std::isnan(a) || std::abs(a - b) < unseen; };
  return !std::ranges::equal(mesh.quality, mesh.target_quality, alike);
}

Quality against_its_target(Quality quality, std::vector<double> cells) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  if (cells.empty()) return quality;
  quality.worst = quality.target_worst;
  quality.mean = quality.target_mean;
  quality.min_cell = quality.target_min_cell;
  quality.min_location = quality.target_min_location;
  quality.min = std::ranges::min(cells);
  quality.histogram = {};
  for (const double cell : cells) ++quality.histogram.at(std::max(bin_of(cell), 0));
  const std::size_t percentile = cells.size() / 100;
  std::ranges::nth_element(cells, cells.begin() + percentile);
  quality.p1 = cells[percentile];
  return quality;
}

}  // namespace

int bin_of(double quality) {
  if (std::isnan(quality)) return left_out_bin;
  return quality > 0 ? std::min(static_cast<int>(quality * quality_bins), quality_bins - 1) : inverted_bin;
}

Scores::Scores(const Mesh& mesh, const Outcome& outcome)
    : against_target(has_cell_targets(mesh, outcome)), before(outcome.report.before), after(outcome.report.after) {
  if (!against_target) return;
  after = against_its_target(after, mesh.target_quality);
  before = outcome.task == Task::smooth ? against_its_target(before, mesh.target_quality_before) : after;
}

double Scores::bar_height(std::size_t count) const {
  const std::size_t most = std::max(std::ranges::max(before.histogram), std::ranges::max(after.histogram));
  return count == 0 ? 0 : std::log1p(count) / std::log1p(most);
}

}  // namespace planish::app
