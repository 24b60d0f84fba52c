#include "io/selection.hpp"

#include <bit>
#include <cmath>

#include "io/text.hpp"

namespace planish::io {
namespace {

/// In order of preference.
constexpr std::string_view usual_region_names[] = {
    "region", "gmsh:physical", "gmsh:geometrical", "medit:ref", "CellEntityIds", "MaterialIDs", "mat_id"};
constexpr std::string_view usual_pin_name = "fixed";

const Candidate* find(const std::vector<Candidate>& arrays, std::string_view name) {
  const auto found = std::find_if(arrays.begin(), arrays.end(), [&](const Candidate& a) { return a.name == name; });
  return found == arrays.end() ? nullptr : &*found;
}

const Candidate* find_scalar(const std::vector<Candidate>& arrays, std::string_view name) {
  const Candidate* found = find(arrays, name);
  return found != nullptr && found->components == 1 ? found : nullptr;
}

const Candidate& require(const std::vector<Candidate>& arrays, const std::string& name, const char* kind) {
  if (const Candidate* found = find(arrays, name)) return *found;
  std::string known;
  for (const Candidate& array : arrays) known += (known.empty() ? "" : ", ") + quote(array.name);
  throw ArgumentError(
      cat("there is no ", kind, " array ", quote(name), "; the mesh has ", known.empty() ? "none" : known));
}

/// The array that `wanted` names; `usual` if it is empty; null for "none".
const Candidate* choose(const std::vector<Candidate>& arrays, const std::string& wanted, const Candidate* usual,
                        const char* kind) {
  if (wanted.empty()) return usual;
  if (wanted == "none") return nullptr;
  const Candidate& array = require(arrays, wanted, kind);
  if (array.components != 1) {
    throw ArgumentError(cat("the ", kind, " array ", quote(wanted), " has ", array.components,
                            " components; regions and pins need one"));
  }
  return &array;
}

const Candidate* usual_regions(const Arrays& arrays) {
  if (!arrays.own_regions.empty()) return find_scalar(arrays.of_cells, arrays.own_regions);
  for (const std::string_view name : usual_region_names) {
    if (const Candidate* found = find_scalar(arrays.of_cells, name)) return found;
  }
  return nullptr;
}

std::vector<std::int64_t> tags_of(const Candidate& array) {
  if (!array.floating) return array.integers();
  const std::vector<double> reals = array.reals();
  std::vector<std::int64_t> tags(reals.size());
  std::transform(reals.begin(), reals.end(), tags.begin(), to_tag);
  return tags;
}

std::vector<std::int64_t> tags_by_element(const Candidate& array, const Elements& elements) {
  if (elements.cells.empty()) return tags_of(array);
  const std::vector<std::int64_t> by_cell = tags_of(array);
  std::vector<std::int64_t> tags;
  copy_into(tags, elements.cells);
  for (std::int64_t& tag : tags) tag = by_cell[tag];
  return tags;
}

/// Lines keep the usual array's tags even where regions are turned off, so that no node slides past a marker's end.
const Candidate* use_cell_arrays(Mesh& mesh, const Elements& elements, const Arrays& arrays,
                                 const std::string& wanted) {
  const Candidate* usual = usual_regions(arrays);
  const bool alias = wanted == "region" && !arrays.own_regions.empty();  // its name in VTK output
  const Candidate* chosen = alias ? usual : choose(arrays.of_cells, wanted, usual, "cell");
  const Candidate* tagged = chosen != nullptr ? chosen : usual;
  if (tagged == nullptr) return nullptr;
  std::vector<std::int64_t> tags = tags_by_element(*tagged, elements);
  std::size_t faces = 0;
  for (std::size_t i = 0; i < elements.sizes.size(); ++i) {
    if (elements.sizes[i] == 2) mesh.line_tags.push_back(tags[i]);
    if (elements.sizes[i] > 2) tags[faces++] = tags[i];
  }
  if (chosen != nullptr) {
    tags.resize(faces);
    mesh.regions = std::move(tags);
    mesh.regions_from = chosen->name;
  }
  return tagged;
}

void use_metric(Mesh& mesh, const Candidate& metric) {
  const int n = metric.components;
  if (n != 1 && n != 3 && n != 4 && n != 6 && n != 9) {
    throw ArgumentError(cat("the metric ", quote(metric.name), " has ", n, " components, not 1, 3, 4, 6 or 9"));
  }
  mesh.metric = metric.reals();
  mesh.metric_components = n;
}

void use_point_arrays(Mesh& mesh, const Arrays& all, const ReadOptions& options) {
  const std::vector<Candidate>& arrays = all.of_points;
  const Candidate* usual_pins = find_scalar(arrays, usual_pin_name);
  const Candidate* pins = choose(arrays, options.pin, usual_pins, "point");
  if (pins != nullptr) {
    mesh.pins_from = pins->name;
    const std::vector<double> mask = pins->reals();
    for (std::size_t node = 0; node < mask.size(); ++node) {
      if (mask[node] != 0) pin(mesh, node);
    }
  }
  if (!options.metric.empty()) use_metric(mesh, require(arrays, options.metric, "point"));

  for (const std::string& name : options.carry) {
    const bool in_metric_file =
        !options.metric_file.empty() && (name.starts_with("metric") || name.starts_with("solution_"));
    if (name != "all" && !in_metric_file) require(arrays, name, "point");
  }
  for (const Candidate& array : arrays) {
    const bool mask = &array == pins || &array == usual_pins;
    const bool ours = array.name == "planish_displacement";
    if (array.floating && !mask && !ours && !is_carried(array.name, options)) {
      mesh.fields.push_back({array.name, array.components, all.names_only ? std::vector<double>() : array.reals()});
    }
  }
}

}  // namespace

std::string select(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options) {
  for (const std::int32_t node : elements.vertices) pin(mesh, node);
  const Candidate* tagged = use_cell_arrays(mesh, elements, arrays, options.regions);
  use_point_arrays(mesh, arrays, options);
  return tagged != nullptr ? tagged->name : "";
}

std::int64_t to_tag(double value) {
  const bool whole = std::abs(value) <= 0x1p53 && value == std::floor(value);
  return whole ? static_cast<std::int64_t>(value) : std::bit_cast<std::int64_t>(value);
}

bool is_carried(const std::string& name, const ReadOptions& options) {
  return std::any_of(options.carry.begin(), options.carry.end(),
                     [&](const std::string& carried) { return carried == name || carried == "all"; });
}

void pin(Mesh& mesh, std::size_t node) {
  mesh.pinned.resize(mesh.node_count());
  mesh.pinned[node] = 1;
}

}  // namespace planish::io
