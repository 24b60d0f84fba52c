#include "apps/python/meshes.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <span>

#include "apps/python/diagnostics.hpp"
#include "io/flat.hpp"
#include "io/memory.hpp"
#include "io/rules/reference.hpp"
#include "io/rules/roles.hpp"
#include "io/text.hpp"

namespace planish::python {
namespace {

template <class T>
using HostArray = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const HostArray<T>& array) {
  return {array.data(), array.size()};
}

/// Names and paths cross as bytes, since they need not be UTF-8.
std::string text_of(nb::handle value) {
  const auto bytes = nb::cast<nb::bytes>(value);
  return {bytes.c_str(), bytes.size()};
}

/// From a `Choices` of planish/_meshes.py.
ReadOptions to_read_options(nb::handle choices) {
  ReadOptions options{.regions = text_of(choices.attr("regions")),
                      .pin = text_of(choices.attr("pinned")),
                      .metric = text_of(choices.attr("metric")),
                      .metric_file = text_of(choices.attr("metric_file"))};
  for (const nb::handle name : choices.attr("carry")) options.carry.push_back(text_of(name));
  for (const nb::handle name : choices.attr("pins")) options.pins.push_back(text_of(name));
  for (const nb::handle name : choices.attr("companions")) options.companions.emplace_back(text_of(name));
  return options;
}

template <class T>
std::vector<T> values_as(const nb::object& named_array) {
  const auto array = nb::cast<HostArray<const T>>(named_array.attr("values")());  // converts the type
  return {array.data(), array.data() + array.size()};
}

/// From a list of `NamedArray` of planish/_meshes.py.
std::vector<io::Candidate> to_candidates(const nb::list& arrays) {
  std::vector<io::Candidate> candidates;
  for (const nb::handle item : arrays) {
    const nb::object array = nb::borrow(item);
    candidates.push_back({text_of(array.attr("name")), nb::cast<int>(array.attr("components")),
                          nb::cast<bool>(array.attr("floating")), [=] { return values_as<double>(array); },
                          [=] { return values_as<std::int64_t>(array); }, nb::cast<std::string>(array.attr("role"))});
  }
  return candidates;
}

std::vector<std::int32_t> checked_nodes(std::span<const std::int64_t> nodes, const Mesh& mesh,
                                        const std::string& owner) {
  for (const std::int64_t node : nodes) {
    if (static_cast<std::size_t>(node) < mesh.node_count()) continue;
    throw MeshError(io::cat(owner, " refers to node ", node, " of ", mesh.node_count()));
  }
  return {nodes.begin(), nodes.end()};
}

/// From a list of `NamedSet` of planish/_meshes.py.
std::vector<io::NamedSet> to_sets(const nb::list& sets, const Mesh& mesh) {
  std::vector<io::NamedSet> found;
  for (const nb::handle set : sets) {
    const std::string name = text_of(set.attr("name"));
    const auto nodes = [set, name, &mesh] {
      return checked_nodes(values_as<std::int64_t>(nb::borrow(set)), mesh, "the set " + io::quote(name));
    };
    found.push_back({name, nodes});
  }
  return found;
}

Mesh from_cells(const HostArray<const double>& points, const HostArray<unsigned char>& types,
                const HostArray<io::FlatCells::Index>& offsets, const HostArray<io::FlatCells::Index>& connectivity,
                const nb::callable& type_name, const HostArray<const std::int64_t>& periodic_nodes,
                const nb::list& cell_arrays, const nb::list& point_arrays, const nb::list& sets,
                const std::string& own_regions, nb::handle choices, const nb::list& cell_words, bool flips) {
  Mesh mesh;
  io::copy_into(mesh.points, span_of(points));
  const io::FlatCells cells{span_of(types), span_of(offsets), span_of(connectivity)};
  io::check_cells(
      cells, mesh.node_count(), [&](std::size_t cell) { return nb::cast<std::string>(type_name(cell)); }, mesh);
  for (const std::int32_t node : checked_nodes(span_of(periodic_nodes), mesh, "a periodic pair")) io::pin(mesh, node);
  const io::Arrays arrays{.of_cells = to_candidates(cell_arrays),
                          .of_points = to_candidates(point_arrays),
                          .own_regions = own_regions,
                          .names_only = true,
                          .sets = to_sets(sets, mesh),
                          .words_of_cells = to_candidates(cell_words),
                          .for_flips = flips};
  io::fill_mesh(mesh, cells, arrays, to_read_options(choices));
  return mesh;
}

Mesh read_mesh(nb::handle path, nb::handle choices, int threads) {
  const std::string name = text_of(path);
  ReadOptions options = to_read_options(choices);
  options.threads = threads;
  const nb::gil_scoped_release release;
  return read(name, options);
}

void write_mesh(const Mesh& mesh, nb::handle path, int threads) {
  const std::string name = text_of(path);
  const nb::gil_scoped_release release;
  write(mesh, name, {.threads = threads});
}

/// A NumPy array on the mesh's own memory, which is read-only if the values are const.
template <class Values>
nb::object shared(Values& values, std::size_t components, const Mesh& owner) {
  const std::size_t shape[] = {values.size() / components, components};
  using Value = std::remove_pointer_t<decltype(values.data())>;
  return nb::ndarray<nb::numpy, Value>(values.data(), components == 1 ? 1 : 2, shape, nb::find(owner)).cast();
}

nb::dict constants_of(const Mesh& mesh) {
  nb::dict arrays;
  const auto add = [&](const char* name, const auto& values, std::size_t components = 1) {
    if (!values.empty()) arrays[name] = shared(values, components, mesh);
  };
  add("connectivity", mesh.connectivity);
  add("offsets", mesh.offsets);
  add("regions", mesh.regions);
  add("labels", mesh.labels);
  add("pinned", mesh.pinned);
  add("lines", mesh.lines, 2);
  add("line_tags", mesh.line_tags);
  add("metric", mesh.metric, mesh.metric_components);
  add("node_ids", mesh.node_ids);
  add("cell_ids", mesh.cell_ids);
  return arrays;
}

template <std::vector<Field> Mesh::*list>
nb::dict fields_of(Mesh& mesh) {
  nb::dict fields;
  for (Field& field : mesh.*list) {
    fields[nb::bytes(field.name.data(), field.name.size())] = shared(field.values, field.components, mesh);
  }
  return fields;
}

nb::object quality_by_cell(const Mesh& mesh, const HostArray<const double>& quality, std::size_t cells, double absent) {
  std::vector<double> values = io::quality_by_cell(span_of(quality), mesh.cell_ids, cells, absent);
  return nb::ndarray<nb::numpy, double>(values.data(), {cells}).cast(nb::rv_policy::copy);
}

}  // namespace

void define_meshes(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh")
      .def("origin",
           [](const Mesh& mesh) {
             const auto [x, y, z] = origin_of(mesh);
             return nb::make_tuple(x, y, z);
           })
      .def("points", [](Mesh& mesh) { return shared(mesh.points, 3, mesh); })
      .def("connectivity", [](Mesh& mesh) { return shared(mesh.connectivity, 1, mesh); })
      .def("fields", &fields_of<&Mesh::fields>)
      .def("cell_fields", &fields_of<&Mesh::cell_fields>)
      .def("constants", &constants_of)
      .def("diagnostics", [](const Mesh& mesh) { return to_diagnostics(mesh.diagnostics); })
      .def_ro("single_precision", &Mesh::single_precision)
      .def_ro("order", &Mesh::order)
      .def("quality_by_cell", &quality_by_cell)
      .def("write", &write_mesh)
      .def("__deepcopy__", [](const Mesh& mesh, nb::handle) { return Mesh(mesh); });
  module.def("read", &read_mesh);
  module.def("from_cells", &from_cells);
  module.def("check_reference", &io::check_reference);
  module.def("holds_directions",
             [](nb::handle name, const std::string& role) { return io::holds_directions(text_of(name), role); });
  module.def("keep_unit_length", [](const HostArray<double>& vectors, const HostArray<const double>& before) {
    io::keep_unit_length(span_of(vectors), span_of(before));
  });
}

}  // namespace planish::python
