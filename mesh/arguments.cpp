#include "mesh/arguments.hpp"

#include <cmath>
#include <string>

#include "mesh/fields.hpp"
#include "planish/error.hpp"

namespace planish::detail {
namespace {

using std::to_string;

void need_data(const Integers& values, const std::string& what) {
  need(values.empty() || values.data() != nullptr, what + " is a null pointer");
}

void need_length(const Integers& values, std::size_t length, const std::string& what) {
  need_data(values, what);
  need(values.empty() || values.size() == length,
       what + " has " + to_string(values.size()) + " values, not " + to_string(length));
}

void check_limit(std::size_t count, std::size_t limit, const std::string& what) {
  if (count > limit) throw MeshError("the mesh has " + to_string(count) + what + "; the limit is " + to_string(limit));
}

}  // namespace

std::string allowed_sizes(int order) {
  return order == 2 ? "a cell of second order has 6, 8 or 9" : "a cell has from 3 to " + to_string(max_sides);
}

void check_arguments(const MeshView& mesh) {
  check_piece_arguments(mesh);
  if (cell_count(mesh) == 0) throw MeshError("the mesh has no triangles or quads");
  if (mesh.node_count == 0) throw MeshError("the mesh has no nodes");
}

void check_piece_arguments(const MeshView& mesh) {
  need(mesh.dimension == 2 || mesh.dimension == 3, "dimension is " + to_string(mesh.dimension) + ", not 2 or 3");
  need(point_stride(mesh) >= static_cast<std::size_t>(mesh.dimension), "stride is less than the dimension");
  need(mesh.order == 1 || mesh.order == 2, "order is " + to_string(mesh.order) + ", not 1 or 2");
  need_data(mesh.connectivity, "connectivity");
  need_data(mesh.offsets, "offsets");
  if (mesh.offsets.empty()) {
    need(corners_among(mesh.nodes_per_cell, mesh.order) > 0,
         "cells have " + to_string(mesh.nodes_per_cell) + " nodes; " + allowed_sizes(mesh.order));
    need(mesh.connectivity.size() % static_cast<std::size_t>(mesh.nodes_per_cell) == 0,
         "the length of connectivity is not a multiple of nodes_per_cell");
  }
  if (mesh.node_count == 0) return;
  need(mesh.points != nullptr, "points is a null pointer");
  check_limit(mesh.node_count, max_nodes, " nodes");
  check_limit(cell_count(mesh), max_cells, " cells");

  need_length(mesh.regions, cell_count(mesh), "regions");
  need_data(mesh.lines, "lines");
  need(mesh.lines.size() % 2 == 0, "lines must hold pairs of nodes");
  check_limit(mesh.lines.size() / 2, max_cells, " lines");
  need_length(mesh.line_tags, mesh.lines.size() / 2, "line_tags");

  const int components = mesh.metric_components;
  need(mesh.metric == nullptr || components == 1 || components == 3 || components == 4 || components == 6 ||
           components == 9,
       "the metric has " + to_string(components) + " components, not 1, 3, 4, 6 or 9");
  need(mesh.adapt.values == nullptr || mesh.adapt.components > 0, "the field to adapt to has no components");
  for (const FieldView& field : mesh.fields) {
    need(field.values != nullptr, "a field is a null pointer");
    need(field.components > 0, "a field has no components");
    need(field.max_change >= 0 && std::isfinite(field.max_change),
         "a field's max_change must be a finite number, 0 or more");
    need(field.components == 1 || !is_bed(field), "a depth or an elevation has one component");
  }
}

void check_flip_arguments(const MeshView& mesh) {
  need(mesh.new_connectivity != nullptr, "flips need an array for the new connectivity");
  need_length(mesh.labels, cell_count(mesh), "labels");
  for (const FieldView& field : mesh.cell_fields) {
    need(field.values != nullptr, "a cell field does not have values for each cell");
    need(field.components > 0, "a cell field has no components");
  }
}

}  // namespace planish::detail
