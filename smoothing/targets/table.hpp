// The table of the sources of targets.
#pragma once

#include <tuple>

#include "smoothing/targets/input.hpp"
#include "smoothing/targets/metric.hpp"
#include "smoothing/targets/orthogonal.hpp"
#include "smoothing/targets/reference.hpp"
#include "smoothing/targets/shape.hpp"

namespace planish::detail {

using TargetSources =
    std::tuple<AutomaticTarget, ShapeTarget, MetricTarget, InputTarget, ReferenceTarget, OrthogonalTarget>;

template <class Visit>
void with_source(Target name, Visit visit) {
  std::apply([&](auto... sources) { ((sources.traits.name == name ? visit(sources) : void()), ...); }, TargetSources{});
}

inline TargetTraits traits_of(Target name) {
  TargetTraits traits{};
  with_source(name, [&](auto source) { traits = source.traits; });
  return traits;
}

template <class Exec>
void tell_source(TargetEvent event, Workspace<Exec>& workspace) {
  with_source(workspace.traits.name, [&](auto source) {
    switch (event) {
      case TargetEvent::loaded:
        return source.loaded(workspace);
      case TargetEvent::measured:
        return source.measured(workspace);
      case TargetEvent::starting:
        return source.starting(workspace);
      case TargetEvent::untangled:
        return source.untangled(workspace);
      case TargetEvent::settled:
        return source.settled(workspace);
      case TargetEvent::denoised:
        return source.denoised(workspace);
      case TargetEvent::smoothed:
        return source.smoothed(workspace);
    }
  });
}

}  // namespace planish::detail
