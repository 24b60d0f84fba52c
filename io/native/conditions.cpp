#include "io/native/conditions.hpp"

#include <numeric>

#include "io/rules/labels.hpp"

namespace planish::io {

Conditions::Conditions(Builder& builder)
    : builder_(builder),
      starts_(builder.element_count() + 1),
      first_face_(builder.mesh.node_count() + 2),
      node_stamps_(builder.mesh.node_count()),
      element_stamps_(builder.element_count()),
      held_(builder.mesh.node_count()),
      labels_(builder.element_count()) {
  const Elements& elements = builder.extras.elements;
  elements.for_each(builder.mesh, [&](std::size_t i, NodeSpan nodes) {
    nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
    starts_[i + 1] = nodes_.size();
  });
  for (const std::int32_t node : builder.mesh.connectivity) ++first_face_[node + 2];
  if (const auto most = std::ranges::max_element(first_face_); *most > max_valence) {
    builder.document().file.fail(
        cat("node ", builder.node_numbers[most - first_face_.begin() - 2], " is in more than ", max_valence, " cells"));
  }
  std::partial_sum(first_face_.begin(), first_face_.end(), first_face_.begin());
  faces_.resize(first_face_.back());
  for (const std::int64_t face : elements.faces()) {
    for (const std::int32_t node : nodes_of(face)) faces_[first_face_[node + 1]++] = static_cast<std::int32_t>(face);
  }
}

int Conditions::corners_of(std::size_t element) const {
  const int size = builder_.extras.elements.sizes[element];
  return size < 3 ? 0 : size / builder_.mesh.order;
}

void Conditions::mark(NodeSpan nodes) {
  ++stamp_;
  for (const std::int32_t node : nodes) node_stamps_[node] = stamp_;
}

bool Conditions::is_inner(std::int32_t node) const {
  const auto is_marked = [&](std::int32_t corner) { return node_stamps_[corner] == stamp_; };
  return std::ranges::all_of(faces_at(node), [&](std::int32_t face) {
    return std::ranges::all_of(nodes_of(face).first(corners_of(face)), is_marked);
  });
}

bool Conditions::hold_rim(NodeSpan nodes) {
  mark(nodes);
  bool found = false;
  for (const std::int32_t node : nodes) {
    if (is_inner(node)) continue;
    hold(node);
    found = true;
  }
  return found;
}

bool Conditions::hold_loaded(NodeSpan nodes) {
  if (!hold_rim(nodes)) return false;
  for (const std::int32_t node : nodes) hold(node);
  return true;
}

void Conditions::hold_area(std::span<const std::int32_t> elements) {
  ++stamp_;
  for (const std::int32_t element : elements) {
    if (std::exchange(element_stamps_[element], stamp_) != stamp_) label(element, stamp_);
  }
  const auto is_outside = [&](std::int32_t face) { return element_stamps_[face] != stamp_; };
  for (const std::int32_t element : elements) {
    for (const std::int32_t node : nodes_of(element)) {
      if (std::exchange(node_stamps_[node], stamp_) == stamp_ || corners_of(element) == 0) continue;
      if (std::ranges::any_of(faces_at(node), is_outside)) hold(node);
    }
  }
}

std::vector<std::int32_t> Conditions::add_surface(std::span<const std::int32_t> area,
                                                  std::span<const ElementSide> sides) {
  hold_area(area);
  const int order = builder_.mesh.order;
  std::vector<std::int32_t> lines;
  for (const auto& [element, corner] : sides) {
    const Outline outline(nodes_of(element), order);
    for (const int end : {corner, corner + 1}) lines.push_back(outline[order * end]);
    if (order == 2) lines.push_back(outline[2 * corner + 1]);
    label(element, -1 - element);
  }
  mark(lines);
  --line_tag_;  // negative, so as not to be taken for a region
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const NodeSpan line = NodeSpan(lines).subspan(i * (order + 1), order + 1);
    if (line[0] == line[1] || (is_inner(line[0]) && is_inner(line[1]))) continue;
    builder_.add_cell(builder_.cell_numbers[sides[i].element], line, line_tag_, {}, order);
  }
  for (const std::int32_t element : area) std::ranges::copy(nodes_of(element), std::back_inserter(lines));
  return lines;
}

void Conditions::label(std::size_t element, std::int64_t tag) { labels_[element] = joined(labels_[element], tag); }

void Conditions::finish() {
  Mesh& mesh = builder_.mesh;
  builder_.hide_collapsed();
  labels_.resize(builder_.element_count());
  add_labels(mesh, builder_.extras.elements, std::move(labels_), "blocks, sets and loads");
  const std::size_t count = std::ranges::count(held_, 1);
  if (count == 0) return;
  if (2 * count > held_.size()) {
    warn(mesh, Code::not_resampled,
         cat("sets and conditions cannot be resampled, so they hold ", count, " of the ", held_.size(),
             " nodes, as the point array \"fixed\""));
  }
  for (std::size_t node = 0; node < mesh.pinned.size(); ++node) held_[node] |= mesh.pinned[node];
  builder_.extras.node_tags.push_back({builder_.point_names().unique("fixed"), std::move(held_)});
}

}  // namespace planish::io
