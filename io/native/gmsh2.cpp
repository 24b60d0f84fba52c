// The sections of MSH 2.
#include "io/native/gmsh.hpp"

namespace planish::io::gmsh2 {
namespace {

/// What binary files say once for a run of elements, and text files for each.
struct Header {
  std::int64_t type = 0;
  std::size_t tags = 0;
  std::size_t left = 0;
};

Header read_header(GmshFile& file, std::size_t most) {
  Header header{.type = file.integer("an element's type"), .left = 1};
  if (file.in.binary) {
    header.left = file.in.checked(file.integer("a run of elements"), 8, "elements");
    if (header.left > most) file.in.fail(cat("a run of ", header.left, " elements overruns the section"));
  }
  header.tags = file.in.checked(file.integer("the number of tags"), 0, "tags");
  return header;
}

}  // namespace

void read_nodes(GmshFile& file, bool parametric) {
  Builder& builder = file.builder;
  const std::size_t count = file.in.count(8, "nodes");
  file.start_data();
  builder.expect_nodes(file.in, count, builder.document(), file.storage());
  if (parametric) file.warn_of_parameters();
  for (std::size_t node = 0; node < count; ++node) {
    builder.node_numbers.add(file.integer("a node's number"));
    builder.read_point(file.in, 3);
    if (!parametric) continue;
    const std::int64_t dimension = file.integer("an entity's dimension");
    file.integer("an entity's tag");
    if (dimension == 0) pin(builder.mesh, node);
    file.skip_reals(dimension == 1 || dimension == 2 ? dimension : 0);
  }
}

void read_elements(GmshFile& file) {
  Scanner& in = file.in;
  const std::size_t count = in.count(8, "elements");
  file.start_data();
  file.builder.expect_cells(in, count);
  Header header;
  Cell previous;
  std::int64_t previous_tags[2] = {};
  for (std::size_t element = 0; element < count; ++element, --header.left) {
    while (in.binary && header.left == 0) header = read_header(file, count - element);
    const std::int64_t id = file.integer("an element's number");
    if (!in.binary) header = read_header(file, 1);
    std::int64_t tags[2] = {};
    for (std::size_t i = 0; i < header.tags; ++i) {
      const std::int64_t tag = file.integer("an element's tag");
      if (i < 2) tags[i] = tag;
    }
    const Cell cell = file.builder.read_cell(in, file.cell_size(header.type, id));
    // Gmsh writes an element again for each further physical group that it is in, and reversed if the group says so.
    const bool again = cell.size > 2 && tags[0] != previous_tags[0] && tags[1] == previous_tags[1] &&
                       std::ranges::is_permutation(cell, previous);
    if (again) {
      file.overlapping_groups = true;
    } else {
      file.builder.add_cell(id, cell, {tags[0], tags[1]});
    }
    const std::size_t end = file.builder.element_count();
    const auto dimension = static_cast<std::int64_t>(std::min<std::size_t>(cell.size, 3)) - 1;
    if (tags[0] != 0) file.add_to_group({dimension, tags[0]}, {end - 1, end});
    if (again) continue;
    previous = cell;
    std::copy_n(tags, 2, previous_tags);
  }
}

/// This section is text even in a binary file.
void read_periodic(GmshFile& file) {
  Scanner& in = file.in;
  for (std::size_t links = in.count(8, "periodic links"); links > 0; --links) {
    for (int i = 0; i < 3; ++i) in.integer("a periodic link");
    if (in.accept("Affine")) in.line();
    for (std::size_t left = 2 * in.count(4, "periodic pairs"); left > 0; --left) {
      file.pin_periodic(in.integer("a periodic node's number"));
    }
  }
}

}  // namespace planish::io::gmsh2
