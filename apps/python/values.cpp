#include "apps/python/values.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <string>
#include <type_traits>

namespace planish::python {
namespace {

using namespace nb::literals;

template <class T>
void read(const std::string& name, nb::handle value, T& target) {
  const auto refuse = [&](const char* kind) {
    return nb::type_error((name + " must be " + kind + ", not " + nb::repr(value).c_str()).c_str());
  };
  if constexpr (std::is_enum_v<T>) {
    if (!nb::isinstance<nb::str>(value)) throw refuse("a string");
    try {
      target = parse<T>(nb::cast<std::string>(value));
    } catch (const ArgumentError& error) {
      throw ArgumentError(name + ": " + error.what());
    }
  } else if constexpr (std::is_same_v<T, bool>) {
    target = value.equal(nb::bool_(true));
    if (!target && !value.equal(nb::bool_(false))) throw refuse("True or False");
  } else if constexpr (std::is_same_v<T, int>) {
    if (!nb::hasattr(value, "__index__") || !nb::try_cast(value, target)) throw refuse("a 32-bit integer");
  } else {
    if (!nb::try_cast(value, target)) throw refuse("a number");
  }
}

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

}  // namespace

Options read_options(const nb::dict& keywords) {
  Options options;
  for (const auto& keyword : keywords) {
    const auto name = nb::cast<std::string>(keyword.first);
    const auto is = [&](const char* known, auto& target) {
      if (name == known) read(name, keyword.second, target);
      return name == known;
    };
    if (name == "metric_scale" && nb::isinstance<nb::str>(keyword.second) && keyword.second.equal(nb::str("fit"))) {
      options.fit_metric = true;
    } else if (!(is("backend", options.backend) || is("threads", options.threads) || is("device", options.device) ||
                 is("method", options.method) || is("target", options.target) ||
                 is("metric_scale", options.metric_scale) || is("boundary", options.boundary) ||
                 is("corner_angle", options.corner_angle) || is("max_move", options.max_move) ||
                 is("lonlat", options.lonlat) || is("z_as_field", options.z_as_field) || is("sweeps", options.sweeps) ||
                 is("tolerance", options.tolerance) || is("every", options.every))) {
      throw nb::type_error(("unexpected keyword argument '" + name + "'").c_str());
    }
  }
  validate(options);
  return options;
}

nb::dict to_dict(const Quality& quality) {
  return dict("min"_a = quality.min, "worst"_a = quality.worst, "p1"_a = quality.p1, "mean"_a = quality.mean,
              "inverted"_a = quality.inverted, "min_angle"_a = quality.min_angle, "max_angle"_a = quality.max_angle,
              "histogram"_a = to_tuple(quality.histogram), "min_cell"_a = quality.min_cell,
              "min_location"_a = to_tuple(quality.min_location), "inverted_cells"_a = to_tuple(quality.inverted_cells));
}

nb::dict to_dict(const Report& report) {
  const Seconds& seconds = report.seconds;
  return dict("nodes"_a = report.nodes, "cells"_a = report.cells, "free_nodes"_a = report.free_nodes,
              "colors"_a = report.colors, "backend"_a = name(report.backend), "method"_a = name(report.method),
              "target"_a = name(report.target), "sweeps"_a = report.sweeps, "stop"_a = name(report.stop),
              "before"_a = to_dict(report.before), "after"_a = to_dict(report.after),
              "seconds"_a = nb::make_tuple(seconds.transfer, seconds.setup, seconds.smooth),
              "warnings"_a = to_tuple(report.warnings));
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
