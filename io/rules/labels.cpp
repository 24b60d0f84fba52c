#include "io/rules/labels.hpp"

#include "io/rules/regions.hpp"
#include "io/rules/roles.hpp"
#include "io/selection.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

void add_face_labels(Mesh& mesh, const std::vector<std::int64_t>& tags, std::string_view origin) {
  if (!varies(tags)) return;
  mesh.labels.resize(tags.size());
  std::ranges::transform(mesh.labels, tags, mesh.labels.begin(), joined);
  if (!mesh.labels_from.ends_with(origin)) mesh.labels_from += cat(mesh.labels_from.empty() ? "" : ", ", origin);
}

/// The values of the faces, from so many for each cell.
template <class T>
std::vector<T> gather_faces(std::vector<T> values, std::size_t components, const Elements& elements) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < elements.sizes.size(); ++i) {
    for (std::size_t k = 0; k < components && elements.is_face(i); ++k) {
      values[end++] = values[elements.cell(i) * components + k];
    }
  }
  values.resize(end);
  return values;
}

void add_array_labels(Mesh& mesh, const Elements& elements, const Candidate& array) {
  const std::size_t components = array.components;
  const std::vector<std::int64_t> values = gather_faces(tags_of(array), components, elements);
  if (components == 1) return add_face_labels(mesh, values, quote(array.name));
  std::vector<std::int64_t> tags(mesh.cell_count());
  for (std::size_t k = 0; k < components; ++k) {
    for (std::size_t face = 0; face < tags.size(); ++face) tags[face] = values[face * components + k];
    add_face_labels(mesh, tags, quote(array.name));
  }
}

/// A mean of two such values would be nonsense.
bool holds_labels(const Candidate& array, const Elements& elements, bool typeless) {
  if (!array.floating || holds_ids(array)) return true;
  if (array.components != 1 || !(typeless || has_region_name(array)) || !holds_whole_numbers(array)) return false;
  return has_region_name(array) || !numbers_cells(face_tags(array, elements));
}

}  // namespace

void add_labels(Mesh& mesh, const Elements& elements, std::vector<std::int64_t> tags, std::string_view origin) {
  add_face_labels(mesh, elements.of_faces(std::move(tags)), origin);
}

void keep_cells(Mesh& mesh, const Elements& elements, const std::function<bool(std::size_t)>& chosen,
                std::string_view origin) {
  std::vector<std::int64_t> tags(elements.sizes.size());
  for (std::size_t i = 0; i < tags.size(); ++i) tags[i] = chosen(i) ? static_cast<std::int64_t>(i) + 1 : 0;
  add_labels(mesh, elements, std::move(tags), origin);
}

void keep_edges(Mesh& mesh, const Elements& elements, const std::function<bool(std::int32_t, std::int32_t)>& chosen,
                std::string_view origin) {
  std::vector<std::pair<std::pair<std::int32_t, std::int32_t>, std::size_t>> sides;
  elements.for_each(mesh, [&](std::size_t i, NodeSpan nodes) {
    for (std::size_t k = 0; k < 3 && nodes.size() == 3; ++k) {
      const std::int32_t a = nodes[k], b = nodes[(k + 1) % 3];
      if (chosen(a, b) || chosen(b, a)) sides.emplace_back(std::minmax(a, b), i);
    }
  });
  std::ranges::sort(sides);
  // One of an edge's two triangles is enough, and the boundary stays anyway.
  std::vector<bool> kept(elements.sizes.size());
  for (std::size_t i = 1; i < sides.size(); ++i) {
    if (sides[i].first == sides[i - 1].first) kept[sides[i].second] = true;
  }
  keep_cells(
      mesh, elements, [&](std::size_t i) -> bool { return kept[i]; }, origin);
}

void use_cell_arrays(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options) {
  if (elements.has_strips) return keep_cells(mesh, elements, every_cell, "triangle strips");
  for (const auto* list : {&arrays.of_cells, &arrays.words_of_cells}) {
    for (const Candidate& array : *list) {
      const bool carried = std::ranges::count(options.carry, array.name) != 0;
      if (carried || array.name == mesh.regions_from || is_bookkeeping(array.name)) continue;
      if (holds_labels(array, elements, arrays.typeless)) {
        add_array_labels(mesh, elements, array);
      } else if (!is_carried(array.name, options)) {
        mesh.cell_fields.push_back(
            {array.name, array.components, gather_faces(array.reals(), array.components, elements)});
      }
    }
  }
}

}  // namespace planish::io
