#include "apps/benchmark/aerofoil.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace planish::benchmark {
namespace {

using Complex = std::complex<double>;

constexpr double far_field = 70;  // in radii of the circle that becomes the wall
constexpr double first_height = 1e-3;
constexpr double layer_growth = 1.25;

/// Joukowski's map, of a circle that passes just outside the cusp, so that the trailing edge is round.
Complex round_aerofoil(double log_radius, double angle) {
  const Complex z = std::polar(1.13 * std::exp(log_radius), angle) - 0.1;
  return (z + 1.0 / z) / 4.0 + 0.5;
}

}  // namespace

Aerofoil::Aerofoil(double nodes)
    : around(static_cast<int>(std::ceil(std::sqrt(nodes * 2 * std::numbers::pi / std::log(far_field))))) {
  const double step = 2 * std::numbers::pi / around;
  mesh.offsets.push_back(0);
  const auto add_cell = [&](std::initializer_list<std::int32_t> cell) {
    mesh.connectivity.insert(mesh.connectivity.end(), cell);
    mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
  };
  double log_radius = 0;
  for (int ring = 0; log_radius < std::log(far_field); ++ring) {
    const double height = std::min(1.0, first_height * std::pow(layer_growth, ring));
    for (int k = 0; k < around; ++k) {
      const Complex at = round_aerofoil(log_radius, k * step);
      mesh.points.insert(mesh.points.end(), {at.real(), at.imag(), 0});
      if (ring == 0) continue;
      const std::int32_t here = ring * around + k;
      const std::int32_t next = ring * around + (k + 1) % around;
      if (height < 1) {
        add_cell({here - around, here, next, next - around});
      } else {
        add_cell({here - around, here, next});
        add_cell({here - around, next, next - around});
      }
    }
    log_radius += height * step;
  }
}

void Aerofoil::pitch(double degrees, double* points) const {
  const Complex turn = std::polar(1.0, -degrees * std::numbers::pi / 180) - 1.0;
  for (std::size_t node = 0; node < static_cast<std::size_t>(around); ++node) {
    const Complex rest(mesh.points[3 * node], mesh.points[3 * node + 1]);
    const Complex at = rest + turn * (rest - 0.25);
    points[3 * node] = at.real();
    points[3 * node + 1] = at.imag();
  }
}

}  // namespace planish::benchmark
