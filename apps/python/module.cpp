// The extension module. The Python package converts and checks arrays; this file runs the library on them.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <chrono>
#include <optional>
#include <vector>

#include "apps/python/diagnostics.hpp"
#include "apps/python/meshes.hpp"
#include "apps/python/options.hpp"
#include "apps/python/values.hpp"
#include "planish/smooth.hpp"

namespace planish::python {
namespace {

using Array = nb::ndarray<nb::ro, nb::c_contig>;

/// A mesh's arrays, held through DLPack, and the options to run it with.
class BoundArrays {
 public:
  /// `arrays` has contiguous arrays of the right types and shapes under the names of MeshView's members.
  /// Its "cell_fields" is a list of them, and its "order" a number.
  /// `fields` has such an array, its fill value, its FieldKind as a number and its limit, for each.
  /// `space` is a `Space` of planish/_spaces.py, which owns the stream.
  BoundArrays(const nb::dict& arrays, const nb::list& fields, const nb::dict& options, bool single_precision,
              nb::object space)
      : space_(std::move(space)), options_(read_options(options)), every_(options_.every) {
    const Array points = hold(arrays["points"]);
    const Array cells = hold(arrays["connectivity"]);
    const Array metric = find(arrays, "metric");
    const Array adapt = find(arrays, "adapt");
    const auto stream = nb::cast<std::uintptr_t>(space_.attr("stream"));
    view_ = {.points = data<double>(points),
             .node_count = points.shape(0),
             .dimension = components(points),
             .connectivity = integers(cells),
             .nodes_per_cell = components(cells),
             .offsets = integers(find(arrays, "offsets")),
             .regions = integers(find(arrays, "regions")),
             .pinned = data<std::uint8_t>(find(arrays, "pinned")),
             .lines = integers(find(arrays, "lines")),
             .line_tags = integers(find(arrays, "line_tags")),
             .metric = data<double>(metric),
             .metric_components = metric.is_valid() ? components(metric) : 3,
             .single_precision = single_precision,
             .quality_before = data<double>(find(arrays, "quality_before")),
             .quality = data<double>(find(arrays, "quality")),
             .colors = data<std::int32_t>(find(arrays, "colors")),
             .memory = memory_of(points),
             .stream = reinterpret_cast<void*>(stream),  // NOLINT(performance-no-int-to-ptr): as Python has it
             .node_ids = data<std::int64_t>(find(arrays, "node_ids")),
             .cell_ids = data<std::int64_t>(find(arrays, "cell_ids")),
             .target_quality_before = data<double>(find(arrays, "target_quality_before")),
             .target_quality = data<double>(find(arrays, "target_quality")),
             .reference = data<double>(find(arrays, "reference")),
             .adapt = {data<double>(adapt), adapt.is_valid() ? components(adapt) : 1},
             .adapted_metric = data<double>(find(arrays, "adapted_metric")),
             .order = nb::cast<int>(arrays["order"])};
    for (const nb::handle field : fields) {
      const Array values = hold(field[0]);
      view_.fields.push_back({data<double>(values), components(values), nb::cast<double>(field[1]),
                              static_cast<FieldKind>(nb::cast<int>(field[2])), nb::cast<double>(field[3])});
    }
    if (const Array flipped = find(arrays, "new_connectivity"); flipped.is_valid()) {
      view_.new_connectivity = const_cast<void*>(flipped.data());
      view_.labels = integers(find(arrays, "labels"));
      for (const nb::handle field : arrays["cell_fields"]) {
        const Array values = hold(field);
        view_.cell_fields.push_back({data<double>(values), components(values)});
      }
    }
    // Ten sweeps of a large mesh on the CPU are too long to wait for Ctrl-C.
    if (view_.memory == Memory::host && view_.node_count > 100'000) options_.every = 1;
    options_.on_progress = [this](const Progress& progress) { return poll(progress); };
  }
  BoundArrays(const BoundArrays&) = delete;
  BoundArrays& operator=(const BoundArrays&) = delete;

  /// Makes the set-up now, for every later `smooth`.
  void prepare() {
    unlocked([&] { return &smoother_.emplace(view_, options_); });
  }

  nb::dict smooth(nb::handle on_progress) {
    on_progress_ = on_progress;
    return to_dict(unlocked([&] { return smoother_ ? smoother_->smooth() : planish::smooth(view_, options_); }),
                   options_);
  }

  nb::dict quality() {
    const Quality found = unlocked([&] { return planish::quality(view_, options_); });
    nb::dict figures = to_dict(found, options_);
    figures["diagnostics"] = to_diagnostics(found.diagnostics);
    return figures;
  }

 private:
  using Clock = std::chrono::steady_clock;

  template <class Call>
  static std::invoke_result_t<Call> unlocked(const Call& call) {
    const nb::gil_scoped_release release;
    return call();
  }

  template <class T>
  static T* data(const Array& array) {
    if (!array.is_valid()) return nullptr;
    if (array.dtype() != nb::dtype<T>()) throw nb::type_error("an array has the wrong type");
    return static_cast<T*>(const_cast<void*>(array.data()));
  }

  static Integers integers(const Array& array) {
    if (!array.is_valid()) return {};
    return array.itemsize() == 8 ? Integers(data<std::int64_t>(array), array.size())
                                 : Integers(data<std::int32_t>(array), array.size());
  }

  static Memory memory_of(const Array& array) {
    const int device = array.device_type();
    return device == nb::device::cuda::value || device == nb::device::cuda_managed::value ? Memory::device
                                                                                          : Memory::host;
  }

  static int components(const Array& array) {
    std::size_t count = 1;
    for (std::size_t axis = 1; axis < array.ndim(); ++axis) count *= array.shape(axis);
    return static_cast<int>(count);
  }

  Array hold(nb::handle array) { return held_.emplace_back(nb::cast<Array>(array, /*convert=*/false)); }
  Array find(const nb::dict& arrays, const char* name) { return arrays.contains(name) ? hold(arrays[name]) : Array(); }

  /// Runs Python's signal handlers and the user's callback. Taking the GIL from a busy thread costs milliseconds,
  /// so signals are looked at only now and then.
  bool poll(const Progress& progress) {
    const bool due = !on_progress_.is_none() && progress.sweep % every_ == 0;
    if (!due && Clock::now() - polled_ < std::chrono::milliseconds(50)) return true;
    const nb::gil_scoped_acquire acquire;
    polled_ = Clock::now();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!due) return true;
    const nb::object answer = on_progress_(progress.sweep, progress.fraction);
    return answer.is_none() || static_cast<bool>(nb::bool_(answer));
  }

  nb::object space_;  // first, so that its stream outlives the smoother, whatever order Python releases things in
  std::vector<Array> held_;
  MeshView view_;
  Options options_;
  int every_;
  std::optional<Smoother> smoother_;
  nb::handle on_progress_ = nb::none();  // borrowed during `smooth`: owning it would hide cycles from the collector
  Clock::time_point polled_ = Clock::now();
};

nb::dict field_traits(const Mesh& mesh) {
  nb::dict values;
  for (const Field& field : mesh.fields) {
    values[nb::bytes(field.name.data(), field.name.size())] =
        nb::make_tuple(field.fill_value, static_cast<int>(field.kind));
  }
  return values;
}

void define(nb::module_& module) {
  translate<Error>("Error");
  translate<ArgumentError>("ArgumentError");
  translate<MeshError>("MeshError");
  translate<FileError>("FileError");
  translate<DeviceError>("DeviceError");

  nb::class_<BoundArrays>(module, "BoundArrays")
      .def(nb::init<const nb::dict&, const nb::list&, const nb::dict&, bool, nb::object>())
      .def("prepare", &BoundArrays::prepare)
      .def("smooth", &BoundArrays::smooth, nb::arg("on_progress").none())
      .def("quality", &BoundArrays::quality);
  define_meshes(module);
  module.def("field_traits", &field_traits);
  module.def("hardware", [] { return to_dict(hardware()); });
  module.def("panel_options", &describe_options);
  module.def("version", &version);
}

}  // namespace
}  // namespace planish::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_core, module) { planish::python::define(module); }
