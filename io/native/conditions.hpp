// Keeps the sets, loads and constraints of a finite-element model where they apply.
//
// What covers an area holds only that area's rim, so a set of all nodes or of all edges holds nothing.
#pragma once

#include "io/native/builder.hpp"

namespace planish::io {

/// The edge of an element that starts at this corner.
struct ElementSide {
  std::int32_t element = 0;
  int corner = 0;
};

class Conditions {
 public:
  /// The builder has all its faces, and one tag for each.
  explicit Conditions(Builder& builder);

  [[nodiscard]] NodeSpan nodes_of(std::size_t element) const {
    return NodeSpan(nodes_).subspan(starts_[element], starts_[element + 1] - starts_[element]);
  }
  /// 0 for a vertex or a line.
  [[nodiscard]] int corners_of(std::size_t element) const;

  void hold(std::int32_t node) { held_[node] = 1; }
  /// Holds the nodes of a set that have a face outside it. Returns whether there are any.
  bool hold_rim(NodeSpan nodes);
  /// For a value at each node, such as a force: holds all of them, unless they have no rim.
  bool hold_loaded(NodeSpan nodes);
  /// Holds the rim of these elements, and keeps its edges from flipping.
  void hold_area(std::span<const std::int32_t> elements);
  /// Holds an area. The sides become lines with a tag of their own, and their elements are not flipped. Returns the
  /// nodes of both.
  std::vector<std::int32_t> add_surface(std::span<const std::int32_t> area, std::span<const ElementSide> sides);
  /// Keeps the edges between elements of different tags from flipping.
  void label(std::size_t element, std::int64_t tag);

  /// The held nodes become the point array `fixed`. Hides collapsed faces too.
  void finish();

 private:
  void mark(NodeSpan nodes);
  /// Whether all faces at a node have only marked corners.
  [[nodiscard]] bool is_inner(std::int32_t node) const;
  [[nodiscard]] std::span<const std::int32_t> faces_at(std::int32_t node) const {
    return std::span(faces_).subspan(first_face_[node], first_face_[node + 1] - first_face_[node]);
  }

  Builder& builder_;
  std::vector<std::int32_t> nodes_;
  std::vector<std::size_t> starts_;
  std::vector<std::int32_t> faces_;
  std::vector<std::size_t> first_face_;

  std::int64_t stamp_ = 0;  ///< what is marked has this, so that nothing need be cleared
  std::vector<std::int64_t> node_stamps_;
  std::vector<std::int64_t> element_stamps_;

  std::vector<std::int64_t> held_;
  std::vector<std::int64_t> labels_;
  std::int64_t line_tag_ = 0;
};

}  // namespace planish::io
