#include "apps/python/values.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <utility>

#include "apps/common/figures.hpp"
#include "apps/python/diagnostics.hpp"

namespace planish::python {
namespace {

using namespace nb::literals;

template <class Range>
nb::tuple to_tuple(const Range& values) {
  nb::list list;
  for (const auto& value : values) list.append(value);
  return nb::tuple(list);
}

template <class... Keywords>
nb::dict dict(Keywords&&... keywords) {
  return nb::borrow<nb::dict>(nb::dict().type()(std::forward<Keywords>(keywords)...));
}

nb::dict assessed(const Quality& quality) {
  return dict("min_edge"_a = quality.min_edge, "max_area_ratio"_a = quality.max_area_ratio,
              "max_non_orthogonality"_a = quality.max_non_orthogonality, "max_valence"_a = quality.max_valence,
              "target_worst"_a = quality.target_worst, "target_mean"_a = quality.target_mean,
              "target_min_cell"_a = quality.target_min_cell,
              "target_min_location"_a = to_tuple(quality.target_min_location));
}

nb::dict to_dict(const Change& change, bool of_bed) {
  nb::dict figures =
      dict("move"_a = change.move, "size"_a = change.size,
           "layer_height"_a = change.layer_height != 0 ? nb::cast(change.layer_height) : nb::none(),
           "flips"_a = change.flips, "fields"_a = to_tuple(change.fields), "deviation"_a = change.deviation);
  if (of_bed) figures.update(dict("depth"_a = change.depth, "volume"_a = change.volume, "wet_dry"_a = change.wet_dry));
  return figures;
}

}  // namespace

nb::dict to_dict(const Quality& quality, const Options& options) {
  nb::dict figures =
      dict("min"_a = quality.min, "worst"_a = quality.worst, "p1"_a = quality.p1, "mean"_a = quality.mean,
           "inverted"_a = quality.inverted, "min_angle"_a = quality.min_angle, "max_angle"_a = quality.max_angle,
           "histogram"_a = to_tuple(quality.histogram), "min_cell"_a = quality.min_cell,
           "min_location"_a = to_tuple(quality.min_location), "inverted_cells"_a = to_tuple(quality.inverted_cells),
           "left_out"_a = quality.left_out, "surface"_a = quality.surface);
  if (options.assess) figures.update(assessed(quality));
  if (app::has_bed(quality)) figures["min_time_step"] = quality.min_time_step;
  if (app::has_orthogonality(quality)) {
    figures.update(dict("max_cosine"_a = quality.max_cosine, "mean_cosine"_a = quality.mean_cosine,
                        "skewed_edges"_a = quality.skewed_edges));
  }
  return figures;
}

nb::dict to_dict(const Report& report, const Options& options) {
  const Seconds& seconds = report.seconds;
  return dict(
      "nodes"_a = report.nodes, "cells"_a = report.cells, "free_nodes"_a = report.free_nodes,
      "colors"_a = report.colors, "backend"_a = name(report.backend), "method"_a = name(report.method),
      "target"_a = name(report.target), "sweeps"_a = report.sweeps, "stop"_a = name(report.stop),
      "before"_a = to_dict(report.before, options), "after"_a = to_dict(report.after, options),
      "seconds"_a = nb::make_tuple(seconds.transfer, seconds.setup, seconds.smooth),
      "diagnostics"_a = to_diagnostics(report.diagnostics), "flips"_a = report.change.flips,
      "change"_a = options.assess ? nb::object(to_dict(report.change, app::has_bed(report.after))) : nb::none());
}

nb::dict to_dict(const Hardware& hardware) {
  nb::list devices;
  for (const Device& device : hardware.devices) {
    devices.append(nb::make_tuple(device.index, device.name, device.memory, device.major, device.minor));
  }
  return dict("threads"_a = hardware.threads, "simd"_a = hardware.simd, "devices"_a = devices,
              "no_device_reason"_a = hardware.no_device_reason);
}

}  // namespace planish::python
