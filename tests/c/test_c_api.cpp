#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include "apps/c/option_members.hpp"
#include "planish/planish.h"
#include "planish/smooth.hpp"

namespace {

/// Four triangles around a node that is off centre.
struct Fan {
  Fan() {
    REQUIRE(planish_mesh_init(&mesh, sizeof mesh) == PLANISH_OK);
    REQUIRE(planish_options_init(&options, sizeof options) == PLANISH_OK);
    REQUIRE(planish_report_init(&report, sizeof report) == PLANISH_OK);
    mesh.points = points.data();
    mesh.node_count = 5;
    mesh.connectivity = cells.data();
    mesh.cell_count = 4;
  }

  /// The points that the C++ library makes of the input.
  [[nodiscard]] std::vector<double> expected(const planish::Options& choice = {}) const {
    std::vector<double> result = input;
    planish::smooth({.points = result.data(), .node_count = 5, .connectivity = cells}, choice);
    REQUIRE(result != input);
    return result;
  }

  void refused(int status, const std::string& cause) {
    CHECK(planish_smooth(&mesh, &options, &report) == status);
    const std::string message = planish_message();
    CHECK_MESSAGE(message.find(cause) != std::string::npos, message);
    CHECK(points == input);
    CHECK(report.free_nodes == 0);
  }

  const std::vector<double> input{0, 0, 1, 0, 1, 1, 0, 1, 0.9, 0.8};
  std::vector<double> points = input;
  std::vector<std::int32_t> cells{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
  planish_mesh mesh{};
  planish_options options{};
  planish_report report{};
};

}  // namespace

TEST_CASE_FIXTURE(Fan, "the defaults are the C++ library's") {
  SUBCASE("from init") { CHECK(planish_smooth(&mesh, &options, &report) == PLANISH_OK); }
  SUBCASE("from null") { CHECK(planish_smooth(&mesh, nullptr, nullptr) == PLANISH_OK); }
  CHECK(points == expected());
  CHECK(planish::version() == planish_version());
}

TEST_CASE_FIXTURE(Fan, "options go in, and the report, outputs and fields come out") {
  std::array<double, 4> quality{};
  std::array<double, 5> x{0, 1, 1, 0, 0.9};
  const planish_field field{x.data(), 1};
  mesh.quality = quality.data();
  mesh.fields = &field;
  mesh.field_count = 1;
  options.method = PLANISH_METHOD_LAPLACIAN;
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(points == expected({.method = planish::Method::laplacian}));
  CHECK(x[4] == doctest::Approx(points[8]));
  CHECK(report.method == PLANISH_METHOD_LAPLACIAN);
  CHECK(report.free_nodes == 1);
  CHECK(report.after.worst > report.before.worst);
  CHECK(quality.at(report.after.min_cell) == report.after.min);

  planish_statistics statistics{};
  REQUIRE(planish_quality(&mesh, nullptr, &statistics) == PLANISH_OK);
  CHECK(statistics.mean == report.after.mean);
}

TEST_CASE_FIXTURE(Fan, "the assessment and the change come out of each call") {
  std::array<double, 5> peak{0, 0, 0, 0, 1};
  std::array<double, 4> in_target{};
  double peak_change = 0;
  const planish_field field{peak.data(), 1};
  mesh.fields = &field;
  mesh.field_count = 1;
  mesh.field_changes = &peak_change;
  mesh.target_quality = in_target.data();

  planish_statistics statistics{};
  planish_assessment assessment{};
  CHECK(planish_assess(&mesh, nullptr, &statistics, nullptr) == PLANISH_ERROR_ARGUMENT);
  REQUIRE(planish_assess(&mesh, nullptr, &statistics, &assessment) == PLANISH_OK);
  CHECK(assessment.min_edge == doctest::Approx(std::hypot(0.1, 0.2)));
  CHECK(assessment.max_area_ratio == doctest::Approx(8));
  CHECK(assessment.max_valence == 4);
  CHECK(in_target.at(assessment.target_min_cell) == assessment.target_worst);

  options.assess = 1;
  SUBCASE("alone") { REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK); }
  SUBCASE("of a smoother") {
    planish_smoother* smoother = nullptr;
    REQUIRE(planish_smoother_create(&mesh, &options, &smoother) == PLANISH_OK);
    CHECK(planish_smoother_smooth(smoother, &report) == PLANISH_OK);
    planish_smoother_destroy(smoother);
  }
  CHECK(report.assessed_before.max_non_orthogonality == assessment.max_non_orthogonality);
  CHECK(report.assessed_after.min_edge > assessment.min_edge);
  CHECK(report.move > 0);
  CHECK(report.size_change > 1);
  CHECK(peak_change == doctest::Approx(peak[4] - 1));
}

TEST_CASE_FIXTURE(Fan, "a far metric is fitted only on request, when measuring too") {
  const std::vector<double> tiny(5, 1e-3);
  mesh.metric = tiny.data();
  mesh.metric_components = 1;
  planish_statistics statistics{};
  for (const std::string code : {"metric_mismatch", "metric_fitted"}) {
    options.fit_far_metric = code == "metric_fitted";
    REQUIRE(planish_quality(&mesh, &options, &statistics) == PLANISH_OK);
    CHECK(planish_code(0) == code);
  }
}

TEST_CASE_FIXTURE(Fan, "a caller built against an earlier header gets the defaults, and no write past its report") {
  options.struct_size = offsetof(planish_options, only_below);
  options.only_below = -1;
  mesh.struct_size = offsetof(planish_mesh, order);
  mesh.order = 2;
  report.struct_size = offsetof(planish_report, assessed_before);
  report.size_change = 7;
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(points == expected());
  CHECK(report.size_change == 7);
}

TEST_CASE_FIXTURE(Fan, "warnings and errors have codes") {
  const auto codes = [] {
    std::vector<std::string> found;
    for (int i = 0; *planish_code(i) != '\0'; ++i) found.emplace_back(planish_code(i));
    return found;
  };
  using Codes = std::vector<std::string>;
  const std::vector<double> tiny(5, 1e-3);
  points[8] = 1.5;
  mesh.metric = tiny.data();
  mesh.metric_components = 1;
  REQUIRE(planish_smooth(&mesh, &options, nullptr) == PLANISH_OK);
  CHECK(codes() == Codes{"metric_mismatch", "tangled_input"});
  CHECK(std::ranges::count(std::string(planish_message()), '\n') == 1);
  CHECK(*planish_code(-1) == '\0');

  const std::vector<double> tensors{1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1};
  mesh.metric = tensors.data();
  mesh.metric_components = 3;
  options.lonlat = 1;
  CHECK(planish_smooth(&mesh, &options, nullptr) == PLANISH_ERROR_ARGUMENT);
  CHECK(codes() == Codes{"metric_with_lonlat"});
  CHECK(planish_smooth(nullptr, nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  CHECK(codes() == Codes{"other"});
  mesh.metric = nullptr;
  CHECK(planish_smooth(&mesh, nullptr, nullptr) == PLANISH_OK);
  CHECK(codes().empty());
}

TEST_CASE_FIXTURE(Fan, "each option has the library's default, and the table's range") {
  const planish::Options defaults;
  planish::c::for_each_option(
      options, defaults, [&]<class C, class Cpp>(const std::string& name, C& member, Cpp value) {
        CAPTURE(name);
        CHECK((member == static_cast<C>(value) || (std::isnan(member) && name == "no_data")));
        if constexpr (!std::is_same_v<Cpp, bool>) {
          member = std::is_integral_v<C> ? std::numeric_limits<C>::lowest() : -std::numeric_limits<C>::infinity();
          refused(PLANISH_ERROR_ARGUMENT, name + " is -");
          member = static_cast<C>(value);
        }
      });
  options.every = std::int64_t{1} << 32;
  refused(PLANISH_ERROR_ARGUMENT, "every is 4294967296");
}

TEST_CASE_FIXTURE(Fan, "64-bit indices and offsets that count from 1") {
  std::array<std::int64_t, 12> from_one{1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5};
  const std::array<std::int64_t, 5> offsets{1, 4, 7, 10, 13};
  mesh.connectivity = from_one.data();
  mesh.connectivity_length = 12;
  mesh.offsets = offsets.data();
  mesh.integer_size = 8;
  mesh.index_base = 1;
  SUBCASE("are smoothed") {
    REQUIRE(planish_smooth(&mesh, nullptr, &report) == PLANISH_OK);
    CHECK(points == expected());
    CHECK(report.before.min_cell == 2);
  }
  SUBCASE("are named as the caller has them") {
    from_one[6] = 0;
    refused(PLANISH_ERROR_MESH, "entry 7 of connectivity is 0");
  }
}

TEST_CASE_FIXTURE(Fan, "the callback gets its data and can cancel") {
  int calls = 0;
  options.tolerance = 0;
  options.every = 2;
  options.user_data = &calls;
  options.on_progress = [](void* data, std::int32_t, double) -> int { return ++*static_cast<int*>(data) < 3; };
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(report.stop == PLANISH_STOP_CANCELLED);
  CHECK(report.sweeps == 6);
}

TEST_CASE_FIXTURE(Fan, "a smoother follows the points") {
  planish_smoother* smoother = nullptr;
  REQUIRE(planish_smoother_create(&mesh, &options, &smoother) == PLANISH_OK);
  for (int step = 0; step < 2; ++step) {
    std::copy(input.begin(), input.end(), points.begin());
    CHECK(planish_smoother_smooth(smoother, &report) == PLANISH_OK);
    CHECK(points == expected());
  }
  planish_smoother_destroy(smoother);

  cells[0] = 9;
  CHECK(planish_smoother_create(&mesh, &options, &smoother) == PLANISH_ERROR_MESH);
  CHECK(smoother == nullptr);
  planish_smoother_destroy(smoother);
}

TEST_CASE_FIXTURE(Fan, "a caller built against a later header works until it uses a new member") {
  struct {
    planish_options known;
    std::int64_t added = 7;
  } later{};
  REQUIRE(planish_options_init(&later.known, sizeof later) == PLANISH_OK);
  CHECK(planish_smooth(&mesh, &later.known, nullptr) == PLANISH_OK);
  later.added = 1;
  CHECK(planish_smooth(&mesh, &later.known, nullptr) == PLANISH_ERROR_ARGUMENT);
}

TEST_CASE_FIXTURE(Fan, "a reference is followed") {
  mesh.reference = input.data();
  for (std::size_t corner = 0; corner < 4; ++corner) points[2 * corner] += 3;
  REQUIRE(planish_smooth(&mesh, nullptr, &report) == PLANISH_OK);
  CHECK(report.target == PLANISH_TARGET_REFERENCE);
  CHECK(points[8] == doctest::Approx(3.9));
}

TEST_CASE_FIXTURE(Fan, "a field to adapt to gives its metric") {
  const std::vector<double> field(10, 1.0);
  std::vector<double> metric(30);
  mesh.adapt = field.data();
  mesh.adapt_components = 2;
  mesh.adapted_metric = metric.data();
  REQUIRE(planish_smooth(&mesh, nullptr, &report) == PLANISH_OK);
  CHECK(report.target == PLANISH_TARGET_METRIC);
  CHECK(std::string(planish_code(0)) == "nothing_to_adapt");
  CHECK(metric[24] * metric[25] > metric[27] * metric[27]);
}

TEST_CASE_FIXTURE(Fan, "the report tells of a curved surface") {
  points = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.7, 0.6, 0.05};
  mesh.points = points.data();
  mesh.dimension = 3;
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(report.surface == 1);
  CHECK(report.after.worst > report.before.worst);
  CHECK(report.deviation > 0);
  CHECK(report.deviation <= options.max_deviation);
}

TEST_CASE_FIXTURE(Fan, "the order tells a triangle of six nodes from a hexagon") {
  points = {0, 0, 1, 0, 0, 1, 0.5, -0.1, 0.45, 0.45, -0.1, 0.5};
  mesh.points = points.data();
  const std::array<std::int32_t, 2> offsets{0, 6};
  mesh.node_count = mesh.connectivity_length = mesh.nodes_per_cell = 6;
  mesh.cell_count = 1;
  SUBCASE("with offsets") { mesh.offsets = offsets.data(); }
  SUBCASE("without") { mesh.offsets = nullptr; }

  std::ranges::copy(std::array{0, 3, 1, 4, 2, 5}, cells.begin());
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(report.left_out == 1);
  CHECK(planish_code(0) == std::string("cells_left_out"));

  std::ranges::copy(std::array{0, 1, 2, 3, 4, 5}, cells.begin());
  mesh.order = 2;
  REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
  CHECK(report.left_out == 0);
  CHECK(report.surface == 0);
  CHECK(report.after.min > 0);
}

TEST_CASE("bad arguments are named and change nothing") {
  const auto check = [](void (*spoil)(Fan&), const std::string& cause, int status = PLANISH_ERROR_ARGUMENT) {
    Fan fan;
    spoil(fan);
    fan.refused(status, cause);
  };
  check([](Fan& fan) { fan.mesh.points = nullptr; }, "points");
  check([](Fan& fan) { fan.mesh.connectivity = nullptr; }, "connectivity is null");
  check([](Fan& fan) { fan.mesh.line_count = 1; }, "lines is null");
  check([](Fan& fan) { fan.mesh.field_count = 1; }, "fields is null");
  check([](Fan& fan) { fan.mesh.node_count = -5; }, "node_count is -5");
  check([](Fan& fan) { fan.mesh.integer_size = 2; }, "integer_size");
  check([](Fan& fan) { fan.mesh.dimension = 4; }, "dimension");
  check([](Fan& fan) { fan.mesh.stride = 1; }, "stride");
  check([](Fan& fan) { fan.mesh.offsets = fan.cells.data(); }, "connectivity_length");
  check([](Fan& fan) { fan.mesh.nodes_per_cell = 65; }, "nodes_per_cell is 65, not from 3 to 64");
  check([](Fan& fan) { fan.mesh.order = 3; }, "order is 3");
  check([](Fan& fan) { fan.mesh.order = 2; }, "6, 8 or 9");
  check([](Fan& fan) { fan.mesh.struct_size = 0; }, "planish_mesh_init");
  check([](Fan& fan) { fan.options = {}; }, "planish_options_init");
  check([](Fan& fan) { fan.report = {}; }, "planish_report_init");
  check([](Fan& fan) { fan.options.method = 3; }, "method is 3");
  check([](Fan& fan) { fan.options.tolerance = -1; }, "tolerance");
  check([](Fan& fan) { fan.cells[4] = 5; }, "cell 1", PLANISH_ERROR_MESH);
  if (planish::hardware().devices.empty()) {
    check([](Fan& fan) { fan.options.backend = PLANISH_BACKEND_CUDA; }, "", PLANISH_ERROR_DEVICE);
  }
}

TEST_CASE_FIXTURE(Fan, "null pointers are refused, and each thread has its own message") {
  CHECK(planish_mesh_init(nullptr, sizeof mesh) == PLANISH_ERROR_ARGUMENT);
  CHECK(planish_quality(&mesh, nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  CHECK(planish_smoother_create(&mesh, nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  CHECK(planish_smoother_smooth(nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  CHECK(planish_smooth(nullptr, nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  std::thread([] { planish_smoother_smooth(nullptr, nullptr); }).join();
  CHECK(std::string(planish_message()) == "mesh is null");
}

TEST_CASE_FIXTURE(Fan, "flips come back in the caller's own integers, and only when they are asked for") {
  points = {-2, 0, 0, -1, 2, 0, 0, 1};
  mesh.node_count = 4;
  mesh.cell_count = 2;
  options.target = PLANISH_TARGET_SHAPE;
  const auto check_as = [&]<class T>(T base) {
    const auto raised = [&](std::vector<T> nodes) {
      for (T& node : nodes) node += base;
      return nodes;
    };
    const std::vector<T> given = raised({0, 1, 2, 0, 2, 3}), labels{1, 2};
    std::vector<T> result(6);
    std::array<double, 2> density{1, 3};
    const planish_field field{density.data(), 1};
    mesh.connectivity = given.data();
    mesh.integer_size = sizeof(T);
    mesh.index_base = static_cast<std::int32_t>(base);
    mesh.new_connectivity = result.data();
    mesh.cell_fields = &field;
    mesh.cell_field_count = 1;
    mesh.labels = labels.data();
    options.flip = 0;
    REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
    CHECK(result == std::vector<T>(6));
    options.flip = 1;
    REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
    CHECK(result == given);
    mesh.labels = nullptr;
    REQUIRE(planish_smooth(&mesh, &options, &report) == PLANISH_OK);
    CHECK(report.flips == 1);
    CHECK(std::ranges::is_permutation(result, raised({0, 1, 3, 1, 2, 3})));
    CHECK(density == std::array<double, 2>{2, 2});
    mesh.new_connectivity = nullptr;
    CHECK(planish_smooth(&mesh, &options, &report) == PLANISH_ERROR_ARGUMENT);
  };
  for (const int base : {0, 1}) {
    check_as(std::int32_t{base});
    check_as(std::int64_t{base});
  }
}

TEST_CASE("a bed has a limit and figures, and so has orthogonality") {
  Fan fan;
  std::vector<double> depths{1, 1, 1, 1, 9};
  const planish_field field{depths.data(), 1};
  std::int32_t kind = 7;
  const double limit = 0.5;
  fan.mesh.fields = &field;
  fan.mesh.field_count = 1;
  fan.mesh.field_kinds = &kind;
  fan.mesh.max_changes = &limit;
  fan.refused(PLANISH_ERROR_ARGUMENT, "kind");
  kind = PLANISH_FIELD_DEPTH;
  fan.options.assess = 1;
  fan.options.target = PLANISH_TARGET_ORTHOGONAL;
  REQUIRE(planish_smooth(&fan.mesh, &fan.options, &fan.report) == PLANISH_OK);
  CHECK(fan.report.depth_change > 0);
  CHECK(fan.report.depth_change <= limit);
  CHECK(fan.report.volume_change < 0);
  CHECK(fan.report.min_time_step_before == doctest::Approx(std::sqrt(0.05 / (9.81 * 9))));
  CHECK(fan.report.mean_cosine < fan.report.mean_cosine_before);
}
