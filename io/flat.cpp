#include "io/flat.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "io/memory.hpp"
#include "io/reading.hpp"
#include "io/rules/ghosts.hpp"
#include "io/rules/piece.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

/// VTK's numbers.
struct CellType {
  enum : unsigned char { empty, vertex, vertices, line, polyline, triangle, strip, polygon, pixel, quad };
  enum : unsigned char { line3 = 21, triangle6, quad8, quad9 = 28 };
  enum : unsigned char { lagrange_line = 68, lagrange_triangle, lagrange_quad };
  enum : unsigned char { bezier_line = 75, bezier_triangle, bezier_quad };
};

constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();

/// The least and the most nodes of a first-order cell, and those of a second-order one. By default, no number will do.
struct CellKind {
  CellFamily family = CellFamily::polygon;
  std::size_t least = any_size;
  std::size_t most = 0;
  std::size_t curved = any_size;
};

/// By type. The further nodes of a Bezier cell do not lie on it, so it counts only while it is linear.
constexpr std::array<CellKind, 256> cell_kinds = [] {
  using enum CellFamily;
  using T = CellType;
  std::array<CellKind, 256> kinds{};
  kinds[T::vertex] = {vertices, 1, 1};
  kinds[T::vertices] = {vertices, 0, any_size};
  kinds[T::empty] = kinds[T::vertices];  // VTK leaves its nodes in a structured grid's hidden cell
  kinds[T::line] = kinds[T::lagrange_line] = kinds[T::bezier_line] = {polyline, 2, 2};
  kinds[T::polyline] = {polyline, 0, any_size};
  kinds[T::triangle] = kinds[T::lagrange_triangle] = kinds[T::bezier_triangle] = {polygon, 3, 3};
  kinds[T::strip] = {strip, 0, any_size};
  kinds[T::polygon] = {polygon, 3, max_sides};
  kinds[T::pixel] = kinds[T::quad] = kinds[T::lagrange_quad] = kinds[T::bezier_quad] = {polygon, 4, 4};
  kinds[T::line3].family = polyline;
  kinds[T::line3].curved = kinds[T::lagrange_line].curved = 3;
  kinds[T::triangle6].curved = kinds[T::lagrange_triangle].curved = 6;
  kinds[T::quad8].curved = 8;
  kinds[T::quad9].curved = kinds[T::lagrange_quad].curved = 9;
  return kinds;
}();

std::string why_refused(std::size_t cell, int type, std::size_t size, const std::string& name) {
  const std::string who = cat("cell ", cell);
  const CellKind& kind = cell_kinds[type];
  if (name.empty()) return cat(who, " has the unknown type ", type);
  for (const char* solid : {"tetra", "voxel", "hexahedron", "wedge", "pyramid", "prism", "polyhedron", "convex"}) {
    if (lower_case(name).find(solid) != std::string::npos) return refusal(who, name, Unsupported::solid);
  }
  if (type == CellType::polygon && size > kind.most) return refusal(who, cat(size, " sides"), Unsupported::many_sides);
  if ((kind.least > kind.most && kind.curved == any_size) || (type >= CellType::lagrange_line && size > kind.most)) {
    return refusal(who, name, Unsupported::high_order);
  }
  return cat(who, " is a ", name, " but has ", size, " nodes");
}

/// Cuts cells into vertices, lines and faces.
class Splitter {
 public:
  Splitter(const FlatCells& cells, Mesh& mesh) : mesh_(mesh) {
    if (std::ranges::all_of(cells.types, [](int type) { return type == CellType::triangle; })) {
      copy_into(mesh.connectivity, cells.connectivity);
      elements.sizes.assign(cells.types.size(), 3);
      return;
    }
    make_room(mesh.connectivity, cells.connectivity.size());
    make_room(elements.cells, cells.types.size());
    for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
      if (cells.order(cell) == 2) {
        add(cell, cells.nodes(cell), 2);
      } else {
        split(cell, family_of(cells.types[cell]), cells.nodes(cell));
      }
    }
  }

  Elements elements;

 private:
  using Nodes = std::span<const FlatCells::Index>;

  void split(std::size_t cell, CellFamily family, Nodes nodes) {
    if (family == CellFamily::polygon) {
      add(cell, nodes);
    } else if (family == CellFamily::strip) {
      elements.has_strips = true;
      for (std::size_t i = 0; i + 2 < nodes.size(); ++i) {
        // A repeated node is how a strip turns a corner.
        const bool flat = nodes[i] == nodes[i + 1] || nodes[i + 1] == nodes[i + 2] || nodes[i] == nodes[i + 2];
        if (!flat) add(cell, nodes.subspan(i, 3));
      }
    } else {
      const std::size_t size = family == CellFamily::polyline && nodes.size() > 1 ? 2 : 1;
      for (std::size_t i = 0; i + size <= nodes.size(); ++i) add(cell, nodes.subspan(i, size));
    }
  }

  void add(std::size_t cell, Nodes nodes, int order = 1) {
    elements.add(nodes, order, mesh_);
    elements.cells.push_back(static_cast<std::int64_t>(cell));
  }

  Mesh& mesh_;
};

/// The cell of each face, or nothing if they are the first cells.
std::vector<std::int64_t> cells_of_faces(const Elements& elements) {
  if (elements.cells.empty() && elements.hidden.empty()) return {};
  std::vector<std::int64_t> cells;
  make_room(cells, elements.sizes.size());
  bool renumbered = false;
  for (std::size_t i = 0; i < elements.sizes.size(); ++i) {
    if (!elements.is_face(i)) continue;
    renumbered |= elements.cell(i) != std::ssize(cells);
    cells.push_back(elements.cell(i));
  }
  return renumbered ? std::move(cells) : std::vector<std::int64_t>();
}

}  // namespace

int FlatCells::order(std::size_t cell) const { return nodes(cell).size() == cell_kinds[types[cell]].curved ? 2 : 1; }

unsigned char cell_type(std::size_t size, int order) {
  using T = CellType;
  if (order == 2) return size == 3 ? T::line3 : size == 6 ? T::triangle6 : size == 8 ? T::quad8 : T::quad9;
  constexpr unsigned char by_size[] = {T::empty, T::vertex, T::line, T::triangle, T::quad, T::polygon};
  return by_size[std::min(size, std::size(by_size) - 1)];
}

CellFamily family_of(int type) { return cell_kinds[type].family; }

void check_cells(const FlatCells& cells, std::size_t node_count, const CellTypeName& type_name, Mesh& warned) {
  const auto& offsets = cells.offsets;
  if (offsets.size() != cells.types.size() + 1 || offsets.front() != 0 ||
      offsets.back() != std::ssize(cells.connectivity) || !std::ranges::is_sorted(offsets)) {
    throw MeshError("the offsets of the cells do not run in order over their nodes");
  }
  const FlatCells::Index last = static_cast<FlatCells::Index>(node_count) - 1;
  bool pixels = false;
  int order_of_faces = 0;
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const auto nodes = cells.nodes(cell);
    unsigned char& type = cells.types[cell];
    const int order = cells.order(cell);
    if (order == 1 && (nodes.size() < cell_kinds[type].least || nodes.size() > cell_kinds[type].most)) {
      throw MeshError(why_refused(cell, type, nodes.size(), type_name(cell)));
    }
    if (family_of(type) >= CellFamily::polygon && std::exchange(order_of_faces, order) == 3 - order) {
      throw MeshError(refusal(cat("cell ", cell), type_name(cell), Unsupported::mixed_orders));
    }
    for (const FlatCells::Index node : nodes) {
      if (node >= 0 && node <= last) continue;
      throw MeshError(cat("cell ", cell, " refers to node ", node, ", but the nodes are 0 to ", last));
    }
    if (type == CellType::pixel) {
      type = CellType::quad;
      std::swap(nodes[2], nodes[3]);
      pixels = true;
    }
  }
  if (pixels) {
    warn(warned, Code::cells_converted, "pixel cells became quads, since a pixel cannot be anything but a rectangle");
  }
}

void fill_mesh(Mesh& mesh, const FlatCells& cells, const Arrays& arrays, const ReadOptions& options) {
  const auto is_strip = [](int type) { return family_of(type) == CellFamily::strip; };
  if (cells.connectivity.size() > 4 * max_cells / 3 && std::ranges::any_of(cells.types, is_strip)) {
    throw MeshError("the triangle strips are beyond the limit on cells");
  }
  if (const std::string why = beyond_limits(mesh.node_count(), cells.types.size()); !why.empty()) throw MeshError(why);
  Splitter split(cells, mesh);
  hide_ghosts(mesh, split.elements, arrays);
  mesh.offsets = split.elements.face_offsets();
  mesh.cell_ids = cells_of_faces(split.elements);
  select(mesh, split.elements, arrays, options);
  if (arrays.piece != nullptr) take_piece_notes(*arrays.piece, split.elements, arrays);
}

std::vector<double> quality_by_cell(std::span<const double> quality, std::span<const std::int64_t> cell_of_face,
                                    std::size_t cell_count, double absent) {
  std::vector<double> values(cell_count, absent);
  for (std::size_t face = 0; face < quality.size(); ++face) {
    const bool again = face > 0 && !cell_of_face.empty() && cell_of_face[face] == cell_of_face[face - 1];
    double& value = values.at(cell_of_face.empty() ? face : cell_of_face[face]);
    if (!std::isnan(quality[face])) value = again ? std::min(value, quality[face]) : quality[face];
  }
  return values;
}

}  // namespace planish::io
