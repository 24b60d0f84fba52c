#include "io/rules/pins.hpp"

#include <set>

#include "io/text.hpp"

namespace planish::io {
namespace {

constexpr std::string_view usual_pin_name = "fixed";

void pin_flagged(Mesh& mesh, const Candidate& array) {
  const std::vector<double> flags = array.reals();
  for (std::size_t node = 0; node < flags.size(); ++node) {
    if (flags[node] != 0) pin(mesh, node);
  }
}

/// What a user calls each line: the number of its physical group if Gmsh gave any, or else its tag.
std::vector<std::int64_t> line_numbers(const Mesh& mesh, const Elements& elements, const Arrays& arrays) {
  const Candidate* physical = find_scalar(arrays.of_cells, "gmsh:physical");
  if (physical == nullptr) return mesh.line_tags;
  std::vector<std::int64_t> groups = elements.of_lines(tags_by_element(*physical, elements));
  for (std::int64_t& group : groups) group = std::abs(std::max(group, -INT64_MAX));  // the sign is an orientation
  return std::ranges::any_of(groups, std::identity()) ? groups : mesh.line_tags;
}

// These return whether there is such a thing.

bool pin_sets(Mesh& mesh, const std::vector<NamedSet>& sets, const std::string& name) {
  bool found = false;
  for (const NamedSet& set : sets) {
    if (set.name != name) continue;
    found = true;
    for (const std::int32_t node : set.nodes()) pin(mesh, node);
  }
  return found;
}

bool pin_numbered_lines(Mesh& mesh, const std::vector<std::int64_t>& numbers, const std::string& number) {
  bool found = false;
  for (std::size_t line = 0; line < numbers.size(); ++line) {
    if (cat(numbers[line]) != number) continue;
    found = true;
    pin(mesh, mesh.lines[2 * line]);
    pin(mesh, mesh.lines[2 * line + 1]);
  }
  return found;
}

[[noreturn]] void refuse_pin(const Arrays& arrays, const std::vector<std::int64_t>& numbers, const std::string& name) {
  std::vector<std::string> known;
  std::set<std::string> seen;
  const auto add = [&](const std::string& one) {
    if (seen.insert(one).second) known.push_back(one);
  };
  for (const NamedSet& set : arrays.sets) add(set.name);
  for (const Candidate& array : arrays.of_points) add(array.name);
  if (arrays.sets.empty()) {
    for (const std::int64_t number : std::set(numbers.begin(), numbers.end())) add(cat(number));
  }
  throw ArgumentError(cat("there is no point array ", quote(name),
                          ", and no marker, group or set of that name; the mesh has ", quote_all(known)));
}

}  // namespace

std::vector<const Candidate*> use_pins(Mesh& mesh, const Elements& elements, const Arrays& arrays,
                                       const ReadOptions& options) {
  std::vector<std::string> names = options.pins;
  names.insert(names.begin(), options.pin);
  const Candidate* usual = find_scalar(arrays.of_points, usual_pin_name);
  const bool replaced = !options.pin.empty() && find_array(arrays.of_points, options.pin) != nullptr;
  if (usual != nullptr && !replaced && std::ranges::count(names, "none") == 0) names.insert(names.begin(), usual->name);

  std::vector<const Candidate*> flags{usual};
  std::set<std::string> done{"", "none"};
  for (const std::string& name : names) {
    if (!done.insert(name).second) continue;
    if (find_array(arrays.of_points, name) != nullptr) {
      pin_flagged(mesh, *flags.emplace_back(&require_scalar(arrays.of_points, name, "point")));
    } else if (!pin_sets(mesh, arrays.sets, name)) {
      const std::vector<std::int64_t> numbers = line_numbers(mesh, elements, arrays);
      if (!pin_numbered_lines(mesh, numbers, name)) refuse_pin(arrays, numbers, name);
    }
    mesh.pins_from += cat(mesh.pins_from.empty() ? "" : ", ", name);
  }
  return flags;
}

}  // namespace planish::io
