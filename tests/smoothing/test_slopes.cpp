// Every hand-derived slope and curvature of the node move, against central differences of the value.
#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <random>

#include "smoothing/move/frame.hpp"
#include "smoothing/move/variants.hpp"

namespace planish::detail {
namespace {

using Function = std::function<Term<double>(const Point&)>;

constexpr double nudge = 1e-6;
constexpr double agreement = 1e-6;  // relative; differences of doubles are good to about 1e-9
constexpr unsigned seeds = 40;

/// `exact` curvatures are compared too. The others are stand-ins, and must only never be indefinite.
enum class Curvature { exact, approximate };

void check_derivatives(const Function& f, const Point& at, Curvature curvature) {
  const Term<double> term = f(at);
  REQUIRE(finite(term.value));
  for (const Point& axis : {Point{1, 0}, Point{0, 1}}) {
    const Term<double> ahead = f(at + nudge * axis);
    const Term<double> behind = f(at - nudge * axis);
    const double slope = (ahead.value - behind.value) / (2 * nudge);
    CHECK(std::abs(dot(term.slope, axis) - slope) <= agreement * (term.value + length(term.slope)));
    if (curvature == Curvature::approximate) continue;
    const Point bend = (0.5 / nudge) * (ahead.slope - behind.slope);
    CHECK(length(term.curvature * axis - bend) <= agreement * trace(term.curvature));
  }
  CHECK(trace(term.curvature) >= 0);
  CHECK(determinant(term.curvature) >= 0);
}

/// A valid cell near the unit square, with the node near the origin, in a metric that varies.
struct RandomCell {
  explicit RandomCell(unsigned seed) : dice(seed) {}

  double noise() { return 0.4 * static_cast<double>(dice() % 1001) / 1000 - 0.2; }
  Point near(double x, double y) { return {x + noise(), y + noise()}; }
  Tensor near(double diagonal) { return {diagonal + noise(), noise(), diagonal + noise()}; }

  [[nodiscard]] Trial<double> trial(const Point& p) const {
    return {p, metric + p.x * metric_x + p.y * metric_y, metric_x, metric_y};
  }

  std::mt19937 dice;
  double size = dice() % 2 == 0 ? 0.6 : 2.5;  // on either side of the size factor's peak
  Point at = near(0, 0);
  Sector<double> sector{{near(1, 0), near(size), {}}, {near(1, 1), near(size), {}}, {near(0, 1), near(size), {}}, true};
  Tensor metric = near(size);
  Tensor metric_x = near(0);
  Tensor metric_y = near(0);
};

template <class Soft>
void check_shape(const RandomCell& cell, const Point& at, const Soft& softening) {
  const Curvature curvature = Soft::on ? Curvature::approximate : Curvature::exact;
  check_derivatives([&](const Point& p) { return triangle_shape(cell.sector, p, softening); }, at, curvature);
  for (int corner = 0; corner < 4; ++corner) {
    const auto term = [&](const Point& p) {
      Term<double> u[4];
      quad_shape(cell.sector, p, softening, u);
      return u[corner];
    };
    check_derivatives(term, at, curvature);
  }
}

}  // namespace

TEST_CASE("the inverse mean ratio has the slope and curvature of its values") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const RandomCell cell(seed);
    check_shape(cell, cell.at, NoSoftening{});
  }
}

TEST_CASE("the untangling energy has the slope of its values, for valid and inverted cells") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const RandomCell cell(seed);
    for (const Point& shift : {Point{0, 0}, Point{0.5, 0.5}, Point{1.5, 2}}) {
      check_shape(cell, cell.at + shift, Softening<double>{0.3, 0.8, 1.5});
    }
  }
}

TEST_CASE("the metric's energy has the slope of its values, the change of the tensor included") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const RandomCell cell(seed);
    const auto triangle = [&](const Point& p) { return triangle_metric<true>(cell.sector, cell.trial(p)); };
    check_derivatives(triangle, cell.at, Curvature::approximate);
    CHECK(triangle(cell.at).value == triangle_metric<false>(cell.sector, cell.trial(cell.at)).value);
    for (int corner = 0; corner < 4; ++corner) {
      const auto term = [&](const Point& p) {
        Term<double> u[4];
        quad_metric<true>(cell.sector, cell.trial(p), u);
        return u[corner];
      };
      check_derivatives(term, cell.at, Curvature::approximate);
    }
  }
}

TEST_CASE("a corner's distance from its target has the slope and curvature of its values") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomCell cell(seed);
    CornerTarget<double> targets[4];
    for (auto& target : targets) target = corner_like(cell.near(3, 0), cell.near(0.5, 1));
    for (int corner = 0; corner < 4; ++corner) {
      const auto term = [&](const Point& p) {
        Term<double> u[4];
        quad_in_target(targets, cell.sector, p, u);
        return u[corner];
      };
      check_derivatives(term, cell.at, Curvature::exact);
    }
  }
}

TEST_CASE("a corner's distance from its resting self has the slope and curvature of its values") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomCell cell(seed);
    Sector<double> s = cell.sector;
    s.next.rest = cell.near(2, 0), s.opposite.rest = cell.near(2, 1), s.previous.rest = cell.near(0, 1);
    for (const float softening : {0.0F, 0.3F}) {
      const Curvature curvature = softening > 0 ? Curvature::approximate : Curvature::exact;
      const auto node = [](const Point& p) { return Neighbour<double>{p, {}, {0, 0}}; };
      check_derivatives(
          [&](const Point& p) { return corner_against_rest(node(p), s.next, 1, s.previous, 1, softening); }, cell.at,
          curvature);
      check_derivatives(
          [&](const Point& p) { return corner_against_rest(s.next, s.opposite, 0, node(p), -1, softening); }, cell.at,
          curvature);
      check_derivatives(
          [&](const Point& p) { return corner_against_rest(s.previous, node(p), -1, s.opposite, 0, softening); },
          cell.at, curvature);
    }
  }
}

TEST_CASE("an ideal target gives the shape measure, and a thin one sees shear as a square does") {
  const RandomCell cell(0);
  const Point a = cell.sector.next.at - cell.at;
  const Point b = cell.sector.previous.at - cell.at;
  CHECK(corner_in_target(ideal_corner(3), a, 1, b, 1).value ==
        doctest::Approx(triangle_shape(cell.sector, cell.at, NoSoftening{}).value));
  const CornerTarget<double> thin = corner_like<double>({1, 0}, {0, 1e-4});
  CHECK(corner_in_target(thin, {0, 2}, 1, {-2e-4, 0}, 1).value == doctest::Approx(1));
  CHECK(corner_in_target(thin, {1, 0}, 1, {0.8e-4, 0.6e-4}, 1).value == doctest::Approx(1 / 0.6));
}

TEST_CASE("a linear metric's gradient is recovered from a triangle, in the node's frame") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const RandomCell cell(seed);
    const auto frame = Frame<double, true>::of_metric(cell.metric);
    const auto change = [&](const Point& way) { return frame.inward(cell.trial(way).tensor - cell.metric); };
    const Point u = cell.sector.next.at;
    const Point v = cell.sector.previous.at;
    const TensorGradient<double> gradient(frame.inward(u), frame.inward(v), change(u), change(v));
    const Point local = frame.inward(cell.at);
    const Tensor error = local.x * gradient.x + local.y * gradient.y - change(frame.outward(local));
    CHECK(contract(error, error) < 1e-28);
    CHECK(dot(local, local) == doctest::Approx(length2(cell.metric, cell.at)).epsilon(1e-14));
  }
}

TEST_CASE("a quad's norm and the lifting term have the slopes of their values") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    for (const int squarings : {0, 4, 6, 8}) {
      CAPTURE(seed);
      CAPTURE(squarings);
      const RandomCell cell(seed);
      for (const bool quad : {false, true}) {
        const auto score = [&](const Point& p, const Lift& lift) {
          PatchScore<double> sum(lift, lift.level);
          Term<double> u[4];
          quad_shape(cell.sector, p, NoSoftening{}, u);
          quad ? sum.add_quad(true, u) : sum.add_triangle(true, triangle_shape(cell.sector, p, NoSoftening{}));
          return sum;
        };
        // A level just above the cell's quality, where the steep term matters.
        const Lift lift{
            .on = squarings > 0, .squarings = squarings, .level = static_cast<float>(1.01 / score(cell.at, {}).worst)};
        check_derivatives([&](const Point& p) { return score(p, lift).energy; }, cell.at,
                          squarings == 0 ? Curvature::exact : Curvature::approximate);
      }
    }
  }
}

}  // namespace planish::detail
