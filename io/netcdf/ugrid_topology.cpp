#include "io/netcdf/ugrid_topology.hpp"

#include <sstream>

#include "io/rules/arrays.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

/// netCDF's own limit until version 4.5. Matching variables by their names takes time in the square of this.
constexpr std::size_t most_variables = 8192;

/// What tells faces from edges.
struct TableKind {
  const char* role;
  const char* dimension;  ///< the attribute that names it
  const char* old_name;
  std::size_t least_nodes;
  std::size_t usual_nodes;  ///< no more than these in most files
};
constexpr TableKind of_faces{"face_node_connectivity", "face_dimension", "NetElemNode", 3, 4};
constexpr TableKind of_edges{"edge_node_connectivity", "edge_dimension", "NetLink", 2, 2};

/// D-Flow FM has written "Mesh2D" in attributes for the variables of "mesh2d".
const NetcdfVariable* find_loosely(const NetcdfDataset& data, const std::string& name) {
  if (const NetcdfVariable* exact = data.find(name)) return exact;
  const auto& all = data.header().variables;
  const auto found = std::ranges::find_if(all, [&](const NetcdfVariable& each) { return same(each.name, name); });
  return found == all.end() ? nullptr : &*found;
}

/// Those of the variables in an attribute that exist, two by two.
std::vector<VariablePair> pairs_in(const NetcdfDataset& data, const NetcdfVariable& mesh, const char* attribute) {
  constexpr std::size_t most_names = 8;  // four systems of coordinates
  std::vector<const NetcdfVariable*> listed;
  std::istringstream words(mesh.text(attribute));
  for (std::string word; listed.size() < most_names && words >> word;) listed.push_back(find_loosely(data, word));
  std::erase(listed, nullptr);
  std::vector<VariablePair> pairs;
  for (std::size_t i = 0; i + 1 < listed.size(); i += 2) {
    const bool y_first = (is_latitude(*listed[i]) && !is_latitude(*listed[i + 1])) ||
                         listed[i + 1]->text("standard_name") == "projection_x_coordinate";
    pairs.push_back({listed[y_first ? i + 1 : i]->name, listed[y_first ? i : i + 1]->name});
  }
  return pairs;
}

/// 0 for a variable that is not a mesh.
int topology_dimension(const NetcdfVariable& variable) {
  if (variable.text("cf_role") != "mesh_topology" && !variable.has("topology_dimension")) return 0;
  // ADCIRC has used the attribute of a draft.
  const double stated = variable.number("topology_dimension").value_or(variable.number("dimension").value_or(0));
  if (stated == 1 || stated == 2 || stated == 3) return static_cast<int>(stated);
  return variable.has("volume_node_connectivity") ? 3 : variable.has(of_faces.role) ? 2 : 1;
}

/// Null if there is none, or it has no rows.
const NetcdfVariable* find_table(const NetcdfDataset& data, const NetcdfVariable& mesh, const TableKind& kind,
                                 bool only_mesh) {
  const NetcdfVariable* table = find_loosely(data, mesh.text(kind.role));
  if (table == nullptr && only_mesh) {
    table = data.find(kind.old_name);
    for (const NetcdfVariable& each : data.header().variables) {
      if (table == nullptr && each.text("cf_role") == kind.role) table = &each;
    }
  }
  return table != nullptr && data.size(table->name) != 0 ? table : nullptr;
}

/// Whether the first dimension counts the corners. Some models leave out the attribute that should say so.
bool is_transposed(std::span<const NetcdfDimension> shape, const std::string& stated, const TableKind& kind) {
  if (shape[0].name == stated || shape[1].name == stated) return shape[0].name != stated;
  const std::size_t widest = shape[0].length <= kind.usual_nodes ? 2 * kind.usual_nodes : max_sides;
  return shape[0].length >= kind.least_nodes && shape[1].length > (kind.least_nodes == 2 ? 2 : widest);
}

/// The number of the first node.
double start_index(const NetcdfDataset& data, const NetcdfVariable& table, const std::vector<double>& numbers,
                   const TableKind& kind, double nodes) {
  if (const std::optional<double> stated = table.number("start_index")) {
    if (*stated != 0 && *stated != 1) data.fail(table.name, cat("its start_index is ", *stated, ", not 0 or 1"));
    return *stated;
  }
  const bool passes_last = nodes != table.fill() && std::ranges::count(numbers, nodes) != 0;
  return table.name == kind.old_name || passes_last ? 1 : 0;
}

UgridTable read_table(const NetcdfDataset& data, const NetcdfVariable& mesh, const TableKind& kind, std::size_t nodes,
                      bool only_mesh) {
  const NetcdfVariable* table = find_table(data, mesh, kind, only_mesh);
  if (table == nullptr) return {{}, mesh.text(kind.dimension), {}};
  std::span<const NetcdfDimension> shape = table->dimensions;
  while (shape.size() > 2 && shape[0].length == 1) shape = shape.subspan(1);
  if (shape.size() != 2) data.fail(table->name, cat("it has ", shape.size(), " dimensions, not 2"));
  const bool transposed = is_transposed(shape, mesh.text(kind.dimension), kind);
  const std::size_t rows = shape[transposed ? 1 : 0].length;
  const std::size_t width = shape[transposed ? 0 : 1].length;
  const bool edges = kind.least_nodes == 2;
  if (edges && width != 2) data.fail(table->name, cat("it has ", width, " nodes for each edge, not 2"));

  const std::vector<double> numbers = data.numbers(table->name);
  const double start = start_index(data, *table, numbers, kind, static_cast<double>(nodes));
  const double end = start + static_cast<double>(nodes);
  const double fill = table->fill();
  UgridTable found{table->name, shape[transposed ? 1 : 0].name, {}};
  std::vector<std::int32_t> list;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto at = [&](std::size_t k) { return numbers[transposed ? k * rows + row : row * width + k]; };
    const auto is_node = [&](std::size_t k) { return at(k) >= start && at(k) < end && is_whole(at(k)); };
    const auto is_gap = [&](std::size_t k) { return !(at(k) >= start) || at(k) == fill; };
    std::size_t size = width;
    while (size > kind.least_nodes && (is_gap(size - 1) || at(size - 1) == at(size - 2) || at(size - 1) == at(0)))
      --size;
    // Editors delete an edge by taking a node from it.
    if (edges && ((is_gap(0) && !is_node(0)) || (is_gap(1) && !is_node(1)) || at(0) == at(1))) size = 0;
    list.clear();
    for (std::size_t k = 0; k < size; ++k) {
      if (!is_node(k)) {
        data.fail(table->name, cat(edges ? "edge " : "face ", row + 1, " has the node ", at(k), ", not one of ", start,
                                   " to ", end - 1));
      }
      list.push_back(static_cast<std::int32_t>(at(k) - start));
    }
    found.lists.add(list);
  }
  if (width < kind.least_nodes) data.fail(table->name, cat("it has ", width, " nodes for each face"));
  return found;
}

VariablePair find_coordinates(const NetcdfDataset& data, const NetcdfVariable& mesh) {
  if (const auto pairs = pairs_in(data, mesh, "node_coordinates"); !pairs.empty()) return pairs[0];
  for (const std::string& stem : {mesh.name + "_node_", std::string("NetNode_")}) {
    if (data.has(stem + 'x') || (mesh.name.empty() && stem[0] == 'N')) return {stem + 'x', stem + 'y'};
  }
  data.fail(mesh.name, cat("its node_coordinates, ", quote(mesh.text("node_coordinates")), ", are not two variables"));
}

NetcdfDimension node_dimension(const NetcdfDataset& data, const VariablePair& coordinates) {
  const auto& shape = data.at(coordinates[0]).dimensions;
  if (shape.empty() || shape.back().length != data.size(coordinates[0])) {
    data.fail(coordinates[0], "it is not a list with one coordinate for each node");
  }
  if (coordinates[0] == coordinates[1]) data.fail(coordinates[0], "it is given as both x and y");
  if (const std::string why = beyond_limits(shape.back().length, 0); !why.empty()) data.fail(coordinates[0], why);
  return shape.back();
}

bool has_units(const NetcdfVariable& variable, std::string_view way) {
  const std::string units = loose_name(variable.text("units"));
  return std::ranges::any_of(std::array{"degree", "degrees"},
                             [&](const char* unit) { return units == cat(unit, way) || units == cat(unit, way[0]); });
}

}  // namespace

std::optional<UgridTopology> read_topology(const NetcdfDataset& data) {
  std::vector<const NetcdfVariable*> meshes;
  for (const NetcdfVariable& each : data.header().variables) {
    if (topology_dimension(each) != 0) meshes.push_back(&each);
  }
  const auto first = std::ranges::find_if(meshes, [](const auto* each) { return topology_dimension(*each) == 2; });
  if (first == meshes.end() && !data.has("NetNode_x")) {
    if (meshes.empty()) return std::nullopt;
    data.fail(meshes[0]->name, cat("it is a ", topology_dimension(*meshes[0]), "D mesh, and the file has no 2D mesh"));
  }
  if (const std::size_t count = data.header().variables.size(); count > most_variables) {
    data.fail({}, cat(count, " variables are more than the limit of ", most_variables));
  }
  const NetcdfVariable unnamed;
  const NetcdfVariable& mesh = first == meshes.end() ? unnamed : **first;

  UgridTopology found;
  found.coordinates = find_coordinates(data, mesh);
  found.nodes = node_dimension(data, found.coordinates);
  const bool only_mesh = meshes.size() == 1 || first == meshes.end();
  found.faces = read_table(data, mesh, of_faces, found.nodes.length, only_mesh);
  found.edges = read_table(data, mesh, of_edges, found.nodes.length, only_mesh);
  if (found.faces.variable.empty() && found.edges.variable.empty()) {
    data.fail(mesh.name, "the mesh has no table of the nodes of its faces, and none for its edges");
  }
  found.centres = pairs_in(data, mesh, "face_coordinates");
  for (const VariablePair& pair : pairs_in(data, mesh, "edge_coordinates")) found.centres.push_back(pair);
  for (const NetcdfVariable* other : meshes) {
    if (other == &mesh) continue;
    if (topology_dimension(*other) != 1) {
      found.other_meshes.push_back(other->name);
    } else if (const auto pairs = pairs_in(data, *other, "node_coordinates");
               !pairs.empty() && pairs[0] == found.coordinates && other->text(of_edges.role) != found.edges.variable) {
      found.lines.push_back(read_table(data, *other, of_edges, found.nodes.length, false).lists);
    }
  }
  return found;
}

std::vector<Point> get_points(const NetcdfDataset& data, const VariablePair& variables) {
  const std::vector<double> x = data.reals(variables[0], data.size(variables[0]));
  const std::vector<double> y = data.reals(variables[1], x.size());
  std::vector<Point> points(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) points[i] = {x[i], y[i]};
  return points;
}

void put_points(NetcdfDataset& data, const VariablePair& variables, std::span<const Point> points) {
  for (const int axis : {0, 1}) data.put(variables[axis], values_along(axis, points));
}

bool is_longitude(const NetcdfVariable& variable) {
  return has_units(variable, "east") || same(variable.text("standard_name"), "longitude");
}

bool is_latitude(const NetcdfVariable& variable) {
  return has_units(variable, "north") || same(variable.text("standard_name"), "latitude");
}

bool holds_numbering(const NetcdfVariable& variable) {
  const std::string name = lower_case(variable.name);
  const auto ends = [&](const char* end) { return name.ends_with(end); };
  const bool of_neighbours =
      std::ranges::any_of(std::array{"_nodes", "_edges", "_faces", "netelemlink", "flowlink"}, ends);
  return variable.has("start_index") || variable.text("cf_role").ends_with("connectivity") ||
         (variable.dimensions.size() == 1 && variable.dimensions[0].name == variable.name) ||
         std::ranges::any_of(std::array{"_id", "_ids", "globalnr", "global_number"}, ends) ||
         (of_neighbours && !variable.is_floating());
}

}  // namespace planish::io
