#include "io/selection.hpp"

#include "io/native/companion.hpp"
#include "io/rules/ghosts.hpp"
#include "io/rules/gmsh_model.hpp"
#include "io/rules/labels.hpp"
#include "io/rules/periodic.hpp"
#include "io/rules/pins.hpp"
#include "io/rules/regions.hpp"
#include "io/rules/roles.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

void use_metric(Mesh& mesh, const Candidate& metric) {
  const int n = metric.components;
  if (n != 1 && n != 3 && n != 4 && n != 6 && n != 9) {
    throw ArgumentError(cat("the metric ", quote(metric.name), " has ", n, " components, not 1, 3, 4, 6 or 9"));
  }
  mesh.metric = metric.reals();
  mesh.metric_components = n;
}

bool is_quantity(const Candidate& array) {
  return array.floating && array.name != "planish_displacement" && !holds_ids(array) && !is_ghost_array(array.name);
}

FieldKind kind_of(const Candidate& array) {
  const bool named_depth = array.components == 1 && loose_name(array.name) == "depth";
  return array.kind == FieldKind::quantity && named_depth ? FieldKind::depth : array.kind;
}

void use_point_arrays(Mesh& mesh, const Elements& elements, const Arrays& all, const ReadOptions& options) {
  const std::vector<Candidate>& arrays = all.of_points;
  const std::vector<const Candidate*> flags = use_pins(mesh, elements, all, options);
  if (!options.metric.empty()) use_metric(mesh, require_array(arrays, options.metric, "point"));

  for (const std::string& name : options.carry) {
    const bool in_metric_file =
        !options.metric_file.empty() && (name.starts_with("metric") || name.starts_with("solution_"));
    const bool of_cells = find_array(all.of_cells, name) != nullptr || find_array(all.words_of_cells, name) != nullptr;
    if (names_companion(name, options)) continue;
    if (name != "all" && !in_metric_file && !of_cells) require_array(arrays, name, "point");
  }
  for (const Candidate& array : arrays) {
    if (is_quantity(array) && std::ranges::count(flags, &array) == 0 && !is_carried(array.name, options)) {
      mesh.fields.push_back({array.name, array.components, all.names_only ? std::vector<double>() : array.reals(),
                             array.fill_value, kind_of(array)});
    }
  }
}

}  // namespace

std::string select(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options) {
  for (const std::int32_t node : elements.vertices) pin(mesh, node);
  use_gmsh_model(mesh, elements, arrays);
  if (const Candidate* markers = find_scalar(arrays.of_cells, "su2:tag")) {  // meshio's name
    pin_periodic_markers(mesh, elements.of_lines(tags_by_element(*markers, elements)));
  }
  std::string tagged = use_regions(mesh, elements, arrays, options.regions);
  use_point_arrays(mesh, elements, arrays, options);
  if (arrays.for_flips) use_cell_arrays(mesh, elements, arrays, options);
  return tagged;
}

bool is_carried(const std::string& name, const ReadOptions& options) {
  return std::any_of(options.carry.begin(), options.carry.end(),
                     [&](const std::string& carried) { return carried == name || carried == "all"; });
}

}  // namespace planish::io
