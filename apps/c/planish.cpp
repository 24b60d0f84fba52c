// The C functions that smooth and measure.
#include "planish/planish.h"

#include "apps/c/calls.hpp"

struct planish_smoother {
  planish_smoother(const planish_mesh& arrays, const planish::Options& options)
      : mesh(arrays, options.flip), smoother(mesh.view(), options) {}

  planish::c::BoundMesh mesh;
  planish::Smoother smoother;
};

namespace c = planish::c;
using c::guarded, c::load, c::require;

int planish_smooth(const planish_mesh* mesh, const planish_options* options, planish_report* report) {
  return guarded([&] {
    c::check_report(report);
    const planish::Options chosen = load(options);
    const c::BoundMesh bound(load(mesh), chosen.flip);
    planish::Report result = planish::smooth(bound.view(), chosen);
    bound.take_outputs(result);
    return c::hand_over(std::move(result), report);
  });
}

int planish_quality(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics) {
  return guarded([&] {
    planish_statistics& result = require(statistics, "statistics");
    planish::Quality found = planish::quality(c::BoundMesh(load(mesh)).view(), load(options));
    result = c::convert(found);
    return std::move(found.diagnostics);
  });
}

int planish_assess(const planish_mesh* mesh, const planish_options* options, planish_statistics* statistics,
                   planish_assessment* assessment) {
  return guarded([&] {
    require(statistics, "statistics");
    require(assessment, "assessment");
    planish::Options assessing = load(options);
    assessing.assess = true;
    planish::Quality found = planish::quality(c::BoundMesh(load(mesh)).view(), assessing);
    *statistics = c::convert(found);
    *assessment = c::assessment_of(found);
    return std::move(found.diagnostics);
  });
}

int planish_smoother_create(const planish_mesh* mesh, const planish_options* options, planish_smoother** smoother) {
  return guarded([&] {
    require(smoother, "smoother") = nullptr;
    *smoother = new planish_smoother(load(mesh), load(options));
    return c::Diagnostics();
  });
}

int planish_smoother_smooth(planish_smoother* smoother, planish_report* report) {
  return guarded([&] {
    c::check_report(report);
    planish::Report result = require(smoother, "smoother").smoother.smooth();
    smoother->mesh.take_outputs(result);
    return c::hand_over(std::move(result), report);
  });
}

void planish_smoother_destroy(planish_smoother* smoother) { delete smoother; }

const char* planish_version() {
  static const std::string version(planish::version());
  return version.c_str();
}
