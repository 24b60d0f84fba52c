#include "planish/mesh.hpp"

#include <string>

#include "mesh/fields.hpp"

namespace planish {
namespace {

/// The array's data, or null if it is empty.
template <class T>
T* optional(std::vector<T>& values, std::size_t length, const std::string& what) {
  if (!values.empty() && values.size() != length) {
    throw ArgumentError(what + " has " + std::to_string(values.size()) + " values, not " + std::to_string(length));
  }
  return values.empty() ? nullptr : values.data();
}

}  // namespace

void detail::refuse_missing_field(const std::string& name, const char* purpose, const std::vector<Field>& fields) {
  std::string known;
  for (const Field& field : fields) known += (known.empty() ? "'" : ", '") + field.name + "'";
  throw ArgumentError("there is no point field '" + name + "' " + purpose +
                      "; of floating-point arrays that are resampled, the mesh has " +
                      (known.empty() ? "none" : known));
}

void detail::limit_change(std::vector<Field>& fields, const std::string& name, double limit) {
  auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end() && name == "depth") found = std::ranges::find_if(fields, is_bed<Field>);
  if (found == fields.end()) refuse_missing_field(name, "whose change to limit", fields);
  found->max_change = found->max_change > 0 ? std::min(found->max_change, limit) : limit;
}

MeshView Mesh::view() {
  const std::size_t nodes = node_count();
  const std::size_t cells = cell_count();
  MeshView view{.points = optional(points, 3 * nodes, "points"),
                .node_count = nodes,
                .dimension = 3,
                .connectivity = connectivity,
                .offsets = offsets,
                .regions = regions,
                .pinned = optional(pinned, nodes, "pinned"),
                .lines = lines,
                .line_tags = line_tags,
                .metric = optional(metric, nodes * static_cast<std::size_t>(metric_components), "metric"),
                .metric_components = metric_components,
                .single_precision = single_precision,
                .quality_before = optional(quality_before, cells, "quality_before"),
                .quality = optional(quality, cells, "quality"),
                .colors = optional(colors, nodes, "colors"),
                .node_ids = optional(node_ids, nodes, "node_ids"),
                .cell_ids = optional(cell_ids, cells, "cell_ids"),
                .target_quality_before = optional(target_quality_before, cells, "target_quality_before"),
                .target_quality = optional(target_quality, cells, "target_quality"),
                .reference = optional(reference, 3 * nodes, "reference"),
                .adapted_metric = optional(adapted_metric, 6 * nodes, "adapted_metric"),
                .new_connectivity = connectivity.data(),
                .labels = labels,
                .order = order,
                .lonlat = lonlat,
                .orthogonal = orthogonal};
  for (Field& field : cell_fields) {
    const std::size_t length = cells * static_cast<std::size_t>(field.components);
    // A program that knows nothing of these may have changed the cells. Only a call that flips refuses the null.
    view.cell_fields.push_back(
        {field.values.size() == length ? field.values.data() : nullptr, field.components, field.fill_value});
  }
  for (Field& field : fields) {
    const std::size_t length = nodes * static_cast<std::size_t>(field.components);
    view.fields.push_back({optional(field.values, length, "field " + field.name), field.components, field.fill_value,
                           field.kind, field.max_change});
    if (!adapt.empty() && field.name == adapt) view.adapt = view.fields.back();
  }
  if (!adapt.empty() && view.adapt.values == nullptr) detail::refuse_missing_field(adapt, "to adapt to", fields);
  return view;
}

}  // namespace planish
