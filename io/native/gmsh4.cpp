// The sections of MSH 4.1.
#include "io/native/gmsh.hpp"
#include "io/selection.hpp"

namespace planish::io {

std::int64_t Gmsh4::size(std::string_view what) {
  return file_.wide ? in_.number<std::int64_t>(what) : in_.number<std::uint32_t>(what);
}

std::size_t Gmsh4::count(std::size_t numbers, std::string_view things) {
  return in_.checked(size(cat("the number of ", things)), numbers * (in_.binary ? 4 : 2), things);
}

std::vector<std::int64_t> Gmsh4::tags(std::string_view things) {
  std::vector<std::int64_t> found(count(1, things));
  // The sign is an orientation.
  for (std::int64_t& tag : found) tag = std::abs(std::max(file_.integer("a tag"), -INT64_MAX));
  return found;
}

Gmsh4::Key Gmsh4::key() {
  const std::int64_t dimension = file_.integer("an entity's dimension");
  if (dimension < 0 || dimension > 3) in_.fail(cat("an entity cannot have the dimension ", dimension));
  return {dimension, file_.integer("an entity's tag")};
}

void Gmsh4::read_entity(std::int64_t dimension, bool partitioned) {
  Entity& entity = entities_[{dimension, file_.integer("an entity's tag")}];
  if (partitioned) {
    key();
    tags("partitions");
  }
  file_.skip_reals(dimension == 0 ? 3 : 6);
  const std::vector<std::int64_t> groups = tags("physical groups");
  entity.listed = true;
  entity.physical = groups.empty() ? 0 : groups.front();
  file_.overlapping_groups |= dimension == 2 && groups.size() > 1;
  if (dimension == 0) return;
  entity.bounds = tags("bounding entities");
  for (const std::int64_t bound : entity.bounds) {
    if (dimension == 2) entities_[{1, bound}].outline = true;
  }
}

void Gmsh4::read_entities(bool partitioned) {
  if (partitioned) {
    size("the number of partitions");
    for (std::size_t left = 2 * count(2, "ghost entities"); left > 0; --left) file_.integer("a ghost entity");
  }
  std::size_t counts[4] = {};
  for (std::size_t& n : counts) n = count(5, "entities");
  for (int dimension = 0; dimension < 4; ++dimension) {
    for (std::size_t i = 0; i < counts[dimension]; ++i) read_entity(dimension, partitioned);
  }
}

void Gmsh4::read_nodes() {
  Builder& builder = file_.builder;
  std::size_t blocks = count(4, "blocks");
  const std::size_t total = count(4, "nodes");
  size("the least node number");
  size("the greatest node number");
  builder.expect_nodes(in_, total, builder.document(), file_.storage());
  for (; blocks > 0; --blocks) {
    const Key entity = key();
    const bool parametric = file_.integer("0 or 1") != 0;
    const std::size_t length = count(4, "nodes");
    node_blocks_.push_back({entity, builder.mesh.node_count(), length});
    for (std::size_t i = 0; i < length; ++i) builder.node_numbers.add(size("a node's number"));
    for (std::size_t i = 0; i < length; ++i) {
      builder.read_point(in_, 3);
      if (parametric) file_.skip_reals(entity.first);
    }
    if (parametric) file_.warn_of_parameters();
  }
  const std::size_t found = builder.mesh.node_count();
  if (found != total) in_.fail(cat("the blocks have ", found, " nodes, but the section says ", total));
}

void Gmsh4::read_elements() {
  Builder& builder = file_.builder;
  std::size_t blocks = count(4, "blocks");
  const std::size_t total = count(2, "elements");
  size("the least element number");
  size("the greatest element number");
  builder.expect_cells(in_, total);
  std::size_t found = 0;
  for (; blocks > 0; --blocks) {
    const Key entity = key();
    const std::int64_t type = file_.integer("an element's type");
    const std::size_t length = count(2, "elements");
    element_blocks_.push_back({entity, builder.extras.elements.sizes.size(), length});
    entities_[entity].has_elements |= length != 0;
    for (std::size_t i = 0; i < length; ++i) {
      const std::int64_t id = size("an element's number");
      const std::size_t nodes = file_.cell_size(type, id);
      const Cell cell =
          file_.wide ? builder.read_cell<std::int64_t>(in_, nodes) : builder.read_cell<std::uint32_t>(in_, nodes);
      builder.add_cell(id, cell, {0, entity.second});
    }
    found += length;
  }
  if (found != total) in_.fail(cat("the blocks have ", found, " elements, but the section says ", total));
}

void Gmsh4::read_periodic() {
  for (std::size_t links = count(5, "periodic links"); links > 0; --links) {
    key();
    file_.integer("an entity's tag");
    file_.skip_reals(count(1, "numbers of a transformation"));
    for (std::size_t left = 2 * count(2, "periodic pairs"); left > 0; --left) {
      file_.pin_periodic(size("a periodic node's number"));
    }
  }
}

void Gmsh4::finish() {
  Builder& builder = file_.builder;
  for (const Block& block : element_blocks_) {
    std::fill_n(builder.extras.cell_tags[0].values.data() + block.first, block.count, entities_[block.entity].physical);
  }
  // Gmsh saves only the elements of physical groups, but nodes still say which point or curve of the model they are
  // on. One that is part of no surface's outline was embedded on purpose.
  for (const auto& [id, curve] : entities_) {
    if (id.first != 1 || !curve.outline) continue;
    for (const std::int64_t end : curve.bounds) entities_[{0, end}].outline = true;
  }
  for (const Block& block : node_blocks_) {
    const Entity& entity = entities_[block.entity];
    if (block.entity.first > 1 || !entity.listed || entity.outline || entity.has_elements) continue;
    for (std::size_t i = 0; i < block.count; ++i) pin(builder.mesh, block.first + i);
  }
}

}  // namespace planish::io
