// The texture points and normals of an OBJ file, which belong to the corners of faces and not to nodes.
#pragma once

#include "io/native/builder.hpp"

namespace planish::io {

class CornerValues {
 public:
  static constexpr std::int32_t no_entry = -1;

  /// A statement that gives one. A number that it leaves out has no position.
  std::vector<std::array<Placed, 3>> entries;

  /// Notes that a face's corner at this node has this entry.
  void use(std::int32_t node, std::int32_t entry);

  /// After `use`: whether the corners at the node have different entries.
  [[nodiscard]] bool is_split(std::int32_t node) const { return of_node_[node] == several; }

  /// Each makes a point field of the entries that belong to one node alone, and sees to the other nodes.
  void finish_normals(Builder& builder);
  void finish_texture(Builder& builder);

 private:
  static constexpr std::int32_t unused = -2;
  static constexpr std::int32_t several = -3;

  /// The nodes that have several entries, or share one.
  [[nodiscard]] std::vector<bool> seam_nodes(std::size_t node_count) const;
  void add_field(Builder& builder, const char* name, const std::vector<bool>& seams) const;

  std::vector<std::int32_t> of_node_;
  std::vector<std::int32_t> of_entry_;
  bool used_ = false;
};

}  // namespace planish::io
