#include "io/rules/gmsh_model.hpp"

#include <map>
#include <optional>

#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

/// The faces round a node.
struct Surroundings {
  std::optional<std::int64_t> surface;
  bool several_surfaces = false;
  std::uint32_t unpaired = 0;  ///< the exclusive or of their edges' far ends: in a closed fan each comes twice

  [[nodiscard]] bool inside_one_surface() const { return surface && !several_surfaces && unpaired == 0; }
};

void pin_curve_ends(Mesh& mesh, const Elements& elements, std::span<const std::int64_t> curves) {
  std::map<std::int32_t, std::int64_t> curve_at;
  elements.for_each(mesh, [&](std::size_t i, NodeSpan nodes) {
    if (nodes.size() != 2) return;
    for (const std::int32_t node : nodes) {
      if (curve_at.try_emplace(node, curves[i]).first->second != curves[i]) pin(mesh, node);
    }
  });
}

}  // namespace

void pin_model_nodes(Mesh& mesh, const Elements& elements, std::span<const std::int64_t> of_nodes,
                     std::span<const std::int64_t> of_elements) {
  // A writer that has no model puts all nodes on one entity, of any dimension.
  if (of_nodes.empty() || std::equal(of_nodes.begin() + 2, of_nodes.end(), of_nodes.begin())) return;
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    if (of_nodes[2 * node] == 0) pin(mesh, node);
  }
  std::map<std::int32_t, Surroundings> on_curves;
  elements.for_each(mesh, [&](std::size_t i, NodeSpan nodes) {
    if (nodes.size() < 3) return;
    const Outline outline(nodes, mesh.order);
    for (std::size_t k = 1; k <= outline.size(); ++k) {
      if (of_nodes[2 * outline[k]] != 1) continue;
      Surroundings& round = on_curves[outline[k]];
      round.several_surfaces |= round.surface.value_or(of_elements[i]) != of_elements[i];
      round.surface = of_elements[i];
      round.unpaired ^= static_cast<std::uint32_t>(outline[k + 1] ^ outline[k - 1]);
    }
  });
  std::vector<bool> embedded;
  for (const auto& [node, round] : on_curves) {
    if (!round.inside_one_surface()) continue;
    pin(mesh, node);
    embedded.resize(mesh.node_count());
    embedded[node] = true;
  }
  if (embedded.empty()) return;
  const auto along_curve = [&](std::int32_t a, std::int32_t b) {
    return embedded[a] && (of_nodes[2 * b] == 0 || (embedded[b] && of_nodes[2 * a + 1] == of_nodes[2 * b + 1]));
  };
  keep_edges(mesh, elements, along_curve, "embedded curves");
}

void use_gmsh_model(Mesh& mesh, const Elements& elements, const Arrays& arrays) {
  const Candidate* of_cells = find_scalar(arrays.of_cells, "gmsh:geometrical");
  const Candidate* of_nodes = find_array(arrays.of_points, "gmsh:dim_tags");
  if (of_cells == nullptr || (of_nodes == nullptr && mesh.lines.empty())) return;
  const std::vector<std::int64_t> entities = tags_by_element(*of_cells, elements);
  pin_curve_ends(mesh, elements, entities);
  if (of_nodes != nullptr && of_nodes->components == 2) pin_model_nodes(mesh, elements, tags_of(*of_nodes), entities);
}

}  // namespace planish::io
