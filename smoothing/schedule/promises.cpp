#include "smoothing/schedule/promises.hpp"

#include <algorithm>

#include "mesh/mercator.hpp"
#include "mesh/statistics.hpp"
#include "smoothing/schedule/parameters.hpp"

namespace planish::detail {
namespace {

/// Of an angle up to 180 degrees.
double sine_of(double degrees) { return sine_of_degrees(std::min(degrees, 180 - degrees)); }

double key_of_degrees(double degrees) { return angle_key(sine_of(degrees), cosine_of_degrees(degrees)); }

/// The reverse, for an angle up to a right one. By bisection, since no two maths libraries round an arctangent alike.
double acute_degrees(double key) {
  double degrees = 90;
  while (degrees > 0 && key_of_degrees(degrees / 2) > key) degrees /= 2;
  double step = degrees / 2;
  for (int bit = 0; bit < 30; ++bit, step /= 2) degrees -= key_of_degrees(degrees - step) >= key ? step : 0;
  return degrees;
}

}  // namespace

Promises::Promises(const Options& options, const TargetTraits& target, Target reported, const Quality& input,
                   const Angles& input_angles)
    : most_inverted(input.inverted) {
  if (options.method == Method::optimize && reported == Target::shape) aimed_mean = input.mean - promises::mean_loss;
  if (input.inverted > 0 || reported == Target::reference) return;
  least_min = input.min;
  if (!options.flip) least_worst = input.worst;
  least_mean = aimed_mean;
  if (options.method != Method::optimize || !target.keeps_model()) return;

  // Of the cells with a given angle, the best has equal edges there.
  double best_beyond = 0;
  const auto cotangent_of_limit = [&](double sine, double cosine, bool triangles) {
    const auto best =
        triangles ? triangle_mean_ratio(sine, 1.0, 1.0, 2 - 2 * cosine) : corner_mean_ratio(sine, 1.0, 1.0);
    best_beyond = std::max(best_beyond, value(best.ratio()));
    return static_cast<float>(cosine / sine);
  };
  const double gap = std::min(acute_degrees(2 - input_angles.greatest), 180 - promises::harmless_angle);
  const auto limit = [&](double input_key, bool triangles, double& key, float& cotangent) {
    if (input_key > 2) return;  // there is no such cell
    const double degrees = input_key > 1 ? 180 - acute_degrees(2 - input_key) : acute_degrees(input_key);
    key = key_of_degrees(promises::angle_share * degrees);
    const double guarded = promises::guarded_angle_share * degrees;
    cotangent = cotangent_of_limit(sine_of(guarded), cosine_of_degrees(guarded), triangles);
    const double guarded_gap = promises::guarded_gap_share * gap;
    guards.least_cotangent =
        cotangent_of_limit(sine_of_degrees(guarded_gap), -cosine_of_degrees(guarded_gap), triangles);
  };
  limit(input_angles.triangles, true, angles.triangles, guards.triangle_cotangent);
  limit(input_angles.quads, false, angles.quads, guards.quad_cotangent);
  guards.surely_within = static_cast<float>(1 / best_beyond);
}

bool Promises::kept_by(const Quality& result, const Angles& result_angles) const {
  return within_limits && result.inverted <= most_inverted && result.min >= least_min && result.worst >= least_worst &&
         result.mean >= least_mean && result_angles.triangles >= angles.triangles &&
         result_angles.quads >= angles.quads;
}

}  // namespace planish::detail
