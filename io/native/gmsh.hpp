// Gmsh's MSH 2 and 4.1, in text and in binary: https://gmsh.info/doc/texinfo/gmsh.html#MSH-file-format
#pragma once

#include <map>
#include <utility>

#include "io/native/builder.hpp"

namespace planish::io {

using GmshKey = std::pair<std::int64_t, std::int64_t>;  ///< the dimension and the tag of an entity or a group

/// What the readers of the sections share. Each of them starts after the line with the section's name.
struct GmshFile {
  Builder& builder;
  Scanner in;
  bool wide = true;                 ///< a size_t of version 4 has 64 bits
  bool overlapping_groups = false;  ///< a surface is in several physical groups
  std::map<GmshKey, std::vector<ElementRun>> groups{};
  /// For each section that says things about elements that a flip would falsify, their numbers. None stands for all.
  std::map<std::string, std::optional<std::set<std::int64_t>>> described{};

  [[nodiscard]] Storage storage() const { return in.binary ? Storage::float64 : Storage::text; }
  static std::int64_t integer(Scanner& from, std::string_view what) { return from.number<std::int32_t>(what); }
  std::int64_t integer(std::string_view what) { return integer(in, what); }
  /// Moves from a count that is always text to the data after it.
  void start_data() {
    if (in.binary) in.line();
  }
  static void skip_reals(Scanner& from, std::size_t count) {
    for (; count > 0; --count) from.number<double>("a number");
  }
  /// Refuses the types that cannot be smoothed.
  static Shape shape(const Scanner& from, std::int64_t type, std::int64_t id);
  /// Pins a node of a periodic pair. Gmsh also lists pairs on entities that it did not save.
  void pin_periodic(std::int64_t id);
  void warn_of_parameters();
  void add_to_group(GmshKey group, ElementRun elements);
  /// Notes the elements whose numbers list(from, add) gives to `add`. It reads on from here, in a section that the mesh
  /// does not depend on, so a fault is no error.
  template <class List>
  void describe(const char* section, const List& list) {
    std::optional<std::set<std::int64_t>>& ids = described.try_emplace(section, std::in_place).first->second;
    try {
      Scanner from = in.quiet();
      if (ids) list(from, [&](std::int64_t id) { ids->insert(id); });
    } catch (const FileError&) {
      ids.reset();
    }
  }
};

namespace gmsh2 {
void read_nodes(GmshFile& file, bool parametric);
void read_elements(GmshFile& file);
void read_periodic(GmshFile& file);
}  // namespace gmsh2

class Gmsh4 {
 public:
  explicit Gmsh4(GmshFile& file) : file_(file), in_(file.in) {}

  void read_entities(bool partitioned);
  void read_nodes();
  void read_elements();
  void read_periodic();
  void note_ghosts();
  /// Applies what the entities say about the nodes and elements on them.
  void finish();

 private:
  using Key = GmshKey;

  struct Entity {
    std::vector<std::int64_t> groups;
    std::vector<std::int64_t> partitions;
    std::optional<Key> parent;  ///< what a partition has cut it from
  };

  struct Block {
    Key entity;
    std::size_t first;
    std::size_t count;
  };

  std::int64_t size(Scanner& from, std::string_view what) const;
  std::int64_t size(std::string_view what) { return size(in_, what); }
  std::size_t count(std::size_t numbers, std::string_view things);
  std::vector<std::int64_t> tags(std::string_view things);
  Key key();
  void read_entity(std::int64_t dimension, bool partitioned);
  void use_model();
  void use_partitions();

  GmshFile& file_;
  Scanner& in_;
  std::map<Key, Entity> entities_;
  std::set<Key> ghost_entities_;
  std::vector<Block> node_blocks_;
  std::vector<Block> element_blocks_;
};

}  // namespace planish::io
