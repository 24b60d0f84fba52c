// The sections of MSH 4.1.
#include "io/native/gmsh.hpp"
#include "io/rules/gmsh_model.hpp"

namespace planish::io {

std::int64_t Gmsh4::size(Scanner& from, std::string_view what) const {
  return file_.wide ? from.number<std::int64_t>(what) : from.number<std::uint32_t>(what);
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
    entity.parent = key();
    entity.partitions = tags("partitions");
  }
  GmshFile::skip_reals(in_, dimension == 0 ? 3 : 6);
  entity.groups = tags("physical groups");
  file_.overlapping_groups |= dimension == 2 && entity.groups.size() > 1;
  if (dimension != 0) tags("bounding entities");
}

void Gmsh4::read_entities(bool partitioned) {
  if (partitioned) {
    size("the number of partitions");
    for (std::size_t left = count(2, "ghost entities"); left > 0; --left) {
      ghost_entities_.emplace(2, file_.integer("a ghost entity"));
      file_.integer("a partition");
    }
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
    const std::size_t first = builder.mesh.node_count();
    node_blocks_.push_back({entity, first, length});
    read_records(
        in_, builder.reading.threads, length, [&](Scanner& in, std::size_t) { return size(in, "a node's number"); },
        [&](std::int64_t id) { builder.node_numbers.add(id); });
    const auto read = [&](Scanner& in, std::size_t index) {
      const Node node = builder.read_node(in, builder.node_numbers[first + index], 3);
      if (parametric) GmshFile::skip_reals(in, entity.first);
      return node;
    };
    read_records(in_, builder.reading.threads, length, read, [&](const Node& node) { builder.add_point(node); });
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
    builder.read_elements(in_, length, [&](Scanner& in, std::size_t /*index*/) {
      const std::int64_t id = size(in, "an element's number");
      const Shape shape = GmshFile::shape(in, type, id);
      const Cell cell =
          file_.wide ? builder.read_cell<std::int64_t>(in, shape) : builder.read_cell<std::uint32_t>(in, shape);
      return Element{id, cell, {0, entity.second}};
    });
    found += length;
  }
  if (found != total) in_.fail(cat("the blocks have ", found, " elements, but the section says ", total));
}

void Gmsh4::read_periodic() {
  for (std::size_t links = count(5, "periodic links"); links > 0; --links) {
    key();
    file_.integer("an entity's tag");
    GmshFile::skip_reals(in_, count(1, "numbers of a transformation"));
    for (std::size_t left = 2 * count(2, "periodic pairs"); left > 0; --left) {
      file_.pin_periodic(size("a periodic node's number"));
    }
  }
}

void Gmsh4::note_ghosts() {
  file_.describe("$GhostElements", [&](Scanner& in, const auto& add) {
    for (std::int64_t left = size(in, "a count"); left > 0; --left) {
      add(size(in, "an element's number"));
      GmshFile::integer(in, "a partition");
      for (std::int64_t ghosts = size(in, "a count"); ghosts > 0; --ghosts) GmshFile::integer(in, "a partition");
    }
  });
}

void Gmsh4::use_model() {
  Builder& builder = file_.builder;
  const auto in_model = [&](const Block& block) { return entities_[block.entity].parent.value_or(block.entity); };
  std::vector<std::int64_t> of_nodes;
  make_room(of_nodes, 2 * builder.mesh.node_count());
  for (const Block& block : node_blocks_) {
    const Key entity = in_model(block);
    for (std::size_t i = 0; i < block.count; ++i) {
      of_nodes.push_back(entity.first);
      of_nodes.push_back(entity.second);
    }
  }
  std::vector<std::int64_t> of_elements;
  make_room(of_elements, builder.element_count());
  for (const Block& block : element_blocks_) of_elements.insert(of_elements.end(), block.count, in_model(block).second);
  pin_model_nodes(builder.mesh, builder.extras.elements, of_nodes, of_elements);
}

/// In the file of one partition, the seams with the others stay, and the ghosts of their cells are hidden.
void Gmsh4::use_partitions() {
  Builder& builder = file_.builder;
  std::set<std::int64_t> present;
  std::vector<bool> ghosts;
  for (const Block& block : element_blocks_) {
    if (ghost_entities_.contains(block.entity)) {
      ghosts.resize(builder.element_count());
      std::fill_n(ghosts.begin() + block.first, block.count, true);
    } else if (const Entity& entity = entities_[block.entity]; block.entity.first == 2 && !entity.partitions.empty()) {
      present.insert(entity.partitions.front());
    }
  }
  std::set<Key> seams;
  const auto is_present = [&](std::int64_t partition) { return present.contains(partition); };
  for (const auto& [id, entity] : entities_) {
    if (!std::ranges::all_of(entity.partitions, is_present)) seams.insert(id);
  }
  for (const Block& block : node_blocks_) {
    for (std::size_t i = 0; i < block.count && seams.contains(block.entity); ++i) pin(builder.mesh, block.first + i);
  }
  if (ghosts.empty()) return;
  builder.extras.elements.hide(builder.mesh,
                               [&](std::size_t i, NodeSpan) { return ghosts[i] ? Hiding::with_pins : Hiding::none; });
}

void Gmsh4::finish() {
  // Gmsh writes a block for each type of an entity's elements, so there are fewer of these than bytes in its files.
  std::size_t memberships = 0;
  for (const Block& block : element_blocks_) {
    const std::vector<std::int64_t>& groups = entities_[block.entity].groups;
    if (groups.empty()) continue;
    memberships += groups.size();
    if (memberships > in_.position()) in_.fail("the elements come in too many blocks for their physical groups");
    std::fill_n(file_.builder.extras.cell_tags[0].values.data() + block.first, block.count, groups.front());
    for (const std::int64_t group : groups) {
      file_.add_to_group({block.entity.first, group}, {block.first, block.first + block.count});
    }
  }
  use_partitions();
  use_model();
}

}  // namespace planish::io
