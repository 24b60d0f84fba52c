#include "io/native/obj_corners.hpp"

#include <limits>

#include "io/selection.hpp"

namespace planish::io {

void CornerValues::use(std::int32_t node, std::int32_t entry) {
  const auto link = [](std::vector<std::int32_t>& links, std::size_t from, std::int32_t to) {
    if (from >= links.size()) links.resize(from + 1, unused);
    links[from] = links[from] == unused || links[from] == to ? to : several;
  };
  link(of_node_, node, entry);
  if (entry == no_entry) return;
  link(of_entry_, entry, node);
  used_ = true;
}

std::vector<bool> CornerValues::seam_nodes(std::size_t node_count) const {
  std::vector<bool> seams(node_count);
  for (std::size_t node = 0; node < of_node_.size(); ++node) {
    seams[node] = of_node_[node] == several || (of_node_[node] >= 0 && of_entry_[of_node_[node]] == several);
  }
  return seams;
}

void CornerValues::add_field(Builder& builder, const char* name, const std::vector<bool>& seams) const {
  const bool flat = std::ranges::all_of(entries, [](const auto& entry) { return entry[2].position == 0; });
  const int components = flat ? 2 : 3;
  Document& document = builder.document();
  const std::size_t column = builder.add_field(document, name, components);
  document.column_at(column).skips_nan = true;
  std::vector<double>& values = builder.extras.fields.back().values;
  values.assign(components * seams.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t node = 0; node < of_node_.size(); ++node) {
    for (int k = 0; k < components && of_node_[node] >= 0 && !seams[node]; ++k) {
      const Placed& number = entries[of_node_[node]][k];
      values[components * node + k] = number.position == 0 ? 0 : document.note(number, column, node, k);
    }
  }
}

void CornerValues::finish_normals(Builder& builder) {
  if (!used_ || entries.size() == 1) return;
  const std::vector<bool> seams = seam_nodes(builder.mesh.node_count());
  const std::size_t count = std::ranges::count(seams, true);
  if (count < seams.size()) add_field(builder, "Normals", seams);
  if (count == 0) return;
  warn(builder.mesh, Code::not_resampled,
       cat("normals are kept as they are at the nodes that have several or share one: ", count));
}

void CornerValues::finish_texture(Builder& builder) {
  constexpr const char* name = "texture";
  if (!used_ || entries.size() == 1) return;
  Mesh& mesh = builder.mesh;
  const std::vector<bool> seams = seam_nodes(mesh.node_count());
  // A field has one value at a node, so it cannot be sampled in the faces that touch a seam.
  std::vector<bool> held(seams.size());
  builder.extras.elements.for_each(mesh, [&](std::size_t /*element*/, NodeSpan nodes) {
    if (std::ranges::none_of(nodes, [&](std::int32_t node) -> bool { return seams[node]; })) return;
    for (const std::int32_t node : nodes) held[node] = true;
  });
  if (2 * std::ranges::count(held, true) > std::ssize(held)) {
    return warn(mesh, Code::not_resampled,
                "most nodes are on or beside a seam of the texture, so its coordinates are kept as they are");
  }
  add_field(builder, name, seams);
  if (is_carried(name, builder.reading.options)) return;
  for (std::size_t node = 0; node < held.size(); ++node) {
    if (held[node]) pin(mesh, node);
  }
}

}  // namespace planish::io
