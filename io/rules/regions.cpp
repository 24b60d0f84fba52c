#include "io/rules/regions.hpp"

#include <map>
#include <set>
#include <unordered_set>

#include "io/rules/ghosts.hpp"
#include "io/text.hpp"
#include "mesh/warn.hpp"

namespace planish::io {
namespace {

using TagList = std::vector<std::int64_t>;

/// In order of preference. Spelled like this, they are taken whatever their values.
constexpr std::string_view first_region_names[] = {
    "region", "gmsh:physical", "gmsh:geometrical", "medit:ref", "CellEntityIds", "MaterialIDs", "mat_id"};

// clang-format off
/// As `loose_name` gives them. Such an array could also be a measured quantity or the cells' ids, so its values count.
constexpr std::string_view further_region_names[] = {
    "material", "materials", "materialid", "materialindex", "matids", "mat", "regions", "regionid", "regionids",
    "subdomain", "subdomains", "subdomainid", "blockid", "blockids", "elementblockids", "objectid", "blockidscalars",
    "partid", "propertyid", "zoneid", "celltags", "cellmarkers", "attribute", "nametoread",
    "nastran:ref", "avsucd:material", "netgen:index", "tetgen:ref", "ugrid:ref", "su2:tag", "cellsets"};
// clang-format on

/// More values than this, or than one for every two cells, are ids or measurements and not a model's materials.
constexpr std::size_t few_values = 256;
/// So many cells, as round one node, may each be of another material.
constexpr std::size_t fewest_ids = 8;

/// Of Gmsh's two tags, the one that does not count: the physical groups are the regions, if the faces are in any.
const Candidate* spare_gmsh_tags(const Elements& elements, const Arrays& arrays) {
  const Candidate* physical = find_scalar(arrays.of_cells, "gmsh:physical");
  const Candidate* geometrical = find_scalar(arrays.of_cells, "gmsh:geometrical");
  if (physical == nullptr || geometrical == nullptr) return nullptr;
  const auto grouped = [](std::int64_t tag) { return tag != 0; };
  const bool by_group =
      arrays.own_regions != geometrical->name && std::ranges::any_of(face_tags(*physical, elements), grouped);
  return by_group ? geometrical : physical;
}

std::vector<const Candidate*> usual_regions(const Elements& elements, const Arrays& arrays, const Candidate* spare) {
  std::vector<const Candidate*> found;
  const auto add = [&](const Candidate* array) {
    if (array != nullptr && array != spare && std::ranges::count(found, array) == 0) found.push_back(array);
  };
  if (!arrays.own_regions.empty()) add(find_scalar(arrays.of_cells, arrays.own_regions));
  for (const std::string_view name : first_region_names) add(find_scalar(arrays.of_cells, name));

  std::map<std::string, const Candidate*> by_loose_name;
  for (const Candidate& array : arrays.of_cells) {
    if (array.components == 1) by_loose_name.emplace(loose_name(array.name), &array);
  }
  const auto add_loosely = [&](std::string_view name) {
    const auto match = by_loose_name.find(loose_name(name));
    if (match == by_loose_name.end() || std::ranges::count(found, match->second) != 0) return;
    const Candidate& array = *match->second;
    if (holds_whole_numbers(array) && !numbers_cells(face_tags(array, elements))) add(&array);
  };
  std::ranges::for_each(first_region_names, add_loosely);
  std::ranges::for_each(further_region_names, add_loosely);
  return found;
}

/// Whether these tags have few values, and would divide a region. `regions` may be empty.
bool divides_regions(const TagList& tags, const TagList& regions) {
  std::set<std::int64_t> values;
  std::map<std::int64_t, std::int64_t> by_region;
  bool divides = false;
  const auto region = [&](std::size_t face) { return regions.empty() ? 0 : regions[face]; };
  for (std::size_t face = 0; face < tags.size(); ++face) {
    if (face > 0 && tags[face] == tags[face - 1] && region(face) == region(face - 1)) continue;
    values.insert(tags[face]);
    if (values.size() > std::min(few_values, tags.size() / 2)) return false;
    divides |= by_region.try_emplace(region(face), tags[face]).first->second != tags[face];
  }
  return divides;
}

void warn_of_ignored(Mesh& mesh, const Elements& elements, const Arrays& arrays, const Candidate* spare) {
  std::vector<std::string> names;
  for (const Candidate& array : arrays.of_cells) {
    const bool known = &array == spare || array.name == mesh.regions_from || is_bookkeeping(array.name);
    if (known || array.components != 1 || !holds_whole_numbers(array)) continue;
    if (divides_regions(face_tags(array, elements), mesh.regions)) names.push_back(array.name);
  }
  if (names.empty()) return;
  detail::warn(mesh, Code::regions_ignored,
               cat("nodes are not held between the few values of the cell array", names.size() > 1 ? "s " : " ",
                   quote_all(names), ", which may be regions"));
}

void take_regions(Mesh& mesh, TagList tags, const Candidate& array) {
  mesh.regions = std::move(tags);
  mesh.regions_from = array.name;
}

/// The first array that divides the mesh, or else the first.
void take_usual_regions(Mesh& mesh, const Elements& elements, const std::vector<const Candidate*>& usual) {
  for (const Candidate* array : usual) {
    TagList tags = face_tags(*array, elements);
    const bool divides = varies(tags);
    if (divides || array == usual.front()) take_regions(mesh, std::move(tags), *array);
    if (divides) return;
  }
}

}  // namespace

std::vector<const Candidate*> region_choices(const Elements& elements, const Arrays& arrays) {
  return usual_regions(elements, arrays, spare_gmsh_tags(elements, arrays));
}

TagList face_tags(const Candidate& array, const Elements& elements) {
  return elements.of_faces(tags_by_element(array, elements));
}

bool numbers_cells(const TagList& tags) {
  return std::unordered_set(tags.begin(), tags.end()).size() > std::max(fewest_ids, tags.size() / 2);
}

bool has_region_name(const Candidate& array) {
  const auto matches = [loose = loose_name(array.name)](std::string_view name) { return loose_name(name) == loose; };
  return std::ranges::any_of(first_region_names, matches) || std::ranges::any_of(further_region_names, matches);
}

bool is_bookkeeping(std::string_view name) {
  // meshio makes nonsense of Gmsh's bounding entities, under a name that ends so, when it turns sets into an array.
  return is_ghost_array(name) || name.starts_with("planish_") || name.ends_with("gmsh:bounding_entities");
}

std::string use_regions(Mesh& mesh, const Elements& elements, const Arrays& arrays, const std::string& wanted) {
  const Candidate* spare = spare_gmsh_tags(elements, arrays);
  const std::vector<const Candidate*> usual = usual_regions(elements, arrays, spare);
  // Lines keep the usual array's tags even where regions are turned off, so that no node slides past a marker's end.
  const Candidate* tagged = usual.empty() ? nullptr : usual.front();
  const bool alias = wanted == "region" && !arrays.own_regions.empty();  // its name in VTK output
  if (wanted.empty()) {
    take_usual_regions(mesh, elements, usual);
    warn_of_ignored(mesh, elements, arrays, spare);
  } else if (wanted != "none") {
    if (!alias || tagged == nullptr) tagged = &require_scalar(arrays.of_cells, wanted, "cell");
    take_regions(mesh, face_tags(*tagged, elements), *tagged);
  }
  if (tagged == nullptr) return {};
  if (!mesh.lines.empty()) mesh.line_tags = elements.of_lines(tags_by_element(*tagged, elements));
  return tagged->name;
}

}  // namespace planish::io
