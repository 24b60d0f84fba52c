#include "io/selection.hpp"

#include <bit>
#include <cmath>

#include "io/text.hpp"

namespace planish::io {
namespace {

const Candidate* find(const std::vector<Candidate>& arrays, std::string_view name) {
  const auto found = std::find_if(arrays.begin(), arrays.end(), [&](const Candidate& a) { return a.name == name; });
  return found == arrays.end() ? nullptr : &*found;
}

const Candidate* find_scalar(const std::vector<Candidate>& arrays, std::string_view name) {
  const Candidate* found = find(arrays, name);
  return found != nullptr && found->components == 1 ? found : nullptr;
}

const Candidate& require(const std::vector<Candidate>& arrays, const std::string& name, const char* kind,
                         const std::string& file) {
  if (const Candidate* found = find(arrays, name)) return *found;
  std::string known;
  for (const Candidate& array : arrays) known += (known.empty() ? "" : ", ") + quote(array.name);
  throw FileError(cat(file, ": there is no ", kind, " array ", quote(name), "; the file has ",
                      known.empty() ? std::string("none") : known));
}

void use_metric(Mesh& mesh, const Candidate& metric, const std::string& file) {
  const int n = metric.components;
  if (n != 1 && n != 3 && n != 4 && n != 6 && n != 9) {
    throw FileError(cat(file, ": the metric ", quote(metric.name), " has ", n, " components, not 1, 3, 4, 6 or 9"));
  }
  mesh.metric = metric.reals();
  mesh.metric_components = n;
}

}  // namespace

std::int64_t to_tag(double value) {
  const bool whole = std::abs(value) <= 0x1p53 && value == std::floor(value);
  return whole ? static_cast<std::int64_t>(value) : std::bit_cast<std::int64_t>(value);
}

const Candidate* usual_regions(const std::vector<Candidate>& cell_arrays) {
  for (const char* name :
       {"region", "gmsh:physical", "gmsh:geometrical", "medit:ref", "CellEntityIds", "MaterialIDs", "mat_id"}) {
    if (const Candidate* found = find_scalar(cell_arrays, name)) return found;
  }
  return nullptr;
}

const Candidate* choose(const std::vector<Candidate>& arrays, const std::string& wanted, const Candidate* usual,
                        const char* kind, const std::string& file) {
  if (wanted.empty()) return usual;
  if (wanted == "none") return nullptr;
  const Candidate& array = require(arrays, wanted, kind, file);
  if (array.components != 1) {
    throw FileError(cat(file, ": the ", kind, " array ", quote(wanted), " has ", array.components,
                        " components; regions and pins need one"));
  }
  return &array;
}

bool is_carried(const std::string& name, const ReadOptions& options) {
  return std::any_of(options.carry.begin(), options.carry.end(),
                     [&](const std::string& carried) { return carried == name || carried == "all"; });
}

void pin(Mesh& mesh, std::size_t node) {
  mesh.pinned.resize(mesh.node_count());
  mesh.pinned[node] = 1;
}

void use_point_arrays(Mesh& mesh, const std::vector<Candidate>& arrays, const ReadOptions& options,
                      const std::string& file) {
  const Candidate* usual_pins = find_scalar(arrays, "fixed");
  const Candidate* pins = choose(arrays, options.pin, usual_pins, "point", file);
  if (pins != nullptr) {
    mesh.pins_from = pins->name;
    const std::vector<double> mask = pins->reals();
    for (std::size_t node = 0; node < mask.size(); ++node) {
      if (mask[node] != 0) pin(mesh, node);
    }
  }
  if (!options.metric.empty()) use_metric(mesh, require(arrays, options.metric, "point", file), file);

  for (const std::string& name : options.carry) {
    const bool in_metric_file =
        !options.metric_file.empty() && (name.starts_with("metric") || name.starts_with("solution_"));
    if (name != "all" && !in_metric_file) require(arrays, name, "point", file);
  }
  for (const Candidate& array : arrays) {
    const bool mask = &array == pins || &array == usual_pins;
    const bool ours = array.name == "planish_displacement";
    if (array.floating && !mask && !ours && !is_carried(array.name, options)) {
      mesh.fields.push_back({array.name, array.components, array.reals()});
    }
  }
}

}  // namespace planish::io
