#include "apps/python/diagnostics.hpp"

#include <nanobind/stl/string_view.h>

namespace planish::python {
namespace {

std::string advice(Code code) {
  switch (code) {
    case Code::not_flat:
      return "; only if z is a height over a map, use z_as_field=True, which measures the xy projection";
    case Code::mostly_features:
      return "; if z is a height in other units than x and y, use z_as_field=True, or else raise feature_angle";
    case Code::not_degrees:
      return "; lonlat=True is for coordinates in degrees";
    case Code::date_line:
      return "; lonlat=True smooths it on the sphere";
    case Code::metric_with_lonlat:
      return "; leave out metric or lonlat";
    case Code::metric_missing:
      return "; metric_scale needs a metric";
    case Code::looks_like_degrees:
      return "; if they are, lonlat=True measures shape on the sphere";
    case Code::metric_mismatch:
      return "; try metric_scale='fit'";
    case Code::metric_fitted:
      return "; metric_scale=1 takes it as it is";
    case Code::stretching_kept:
      return "; target='shape' would make every cell regular, wall layers too";
    case Code::layer_lost:
      return "; to carry a layer along with a moved wall, give the points at rest as reference";
    case Code::companion_file:
      return "; give them to planish.read as companions";
    case Code::regions_ignored:
      return "; if it holds regions, name it as regions";
    case Code::move_limited:
      return "; try a larger max_move";
    case Code::unmerged_points:
      return "; unless they are meant as a crack, merge the coincident points first";
    case Code::flips_blocked:
      return "; a mesh's integer cell arrays are labels, unless carry names them";
    case Code::needs_vtk:
      return "; use meshio or PyVista to read or convert the file, and give their mesh to planish.smooth";
    default:
      return "";
  }
}

/// A message may quote a file's name, which need not be UTF-8.
nb::object decoded(const std::string& text) {
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

nb::object make(const char* type, Code code, const std::string& finding) {
  using namespace nb::literals;
  return nb::module_::import_("planish._errors")
      .attr(type)(decoded(finding + advice(code)), "code"_a = name(code), "finding"_a = decoded(finding));
}

}  // namespace

nb::tuple to_diagnostics(const std::vector<Diagnostic>& diagnostics) {
  nb::list list;
  for (const Diagnostic& diagnostic : diagnostics) list.append(make("Diagnostic", diagnostic.code, diagnostic.message));
  return nb::tuple(list);
}

void set_error(const char* name, const Error& error) {
  const nb::object exception = make(name, error.code(), error.what());
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

}  // namespace planish::python
