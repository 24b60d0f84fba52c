// The sections of MSH 2.
#include "io/native/gmsh.hpp"
#include "io/rules/labels.hpp"

namespace planish::io::gmsh2 {
namespace {

/// What binary files say once for a run of elements, and text files for each.
struct Header {
  std::int64_t type = 0;
  std::size_t tags = 0;
  std::size_t left = 0;
};

Header read_header(Scanner& in, std::size_t most) {
  Header header{.type = GmshFile::integer(in, "an element's type"), .left = 1};
  if (in.binary) {
    header.left = in.checked(GmshFile::integer(in, "a run of elements"), 8, "elements");
    if (header.left > most) in.fail(cat("a run of ", header.left, " elements overruns the section"));
  }
  header.tags = in.checked(GmshFile::integer(in, "the number of tags"), 0, "tags");
  return header;
}

}  // namespace

void read_nodes(GmshFile& file, bool parametric) {
  Builder& builder = file.builder;
  const std::size_t count = file.in.count(8, "nodes");
  file.start_data();
  builder.expect_nodes(file.in, count, builder.document(), file.storage());
  if (parametric) file.warn_of_parameters();
  const auto read = [&](Scanner& in, std::size_t /*index*/) {
    const Node node = builder.read_node(in, GmshFile::integer(in, "a node's number"), 3);
    if (!parametric) return std::pair(node, false);
    const std::int64_t dimension = GmshFile::integer(in, "an entity's dimension");
    GmshFile::integer(in, "an entity's tag");
    GmshFile::skip_reals(in, dimension == 1 || dimension == 2 ? dimension : 0);
    return std::pair(node, dimension == 0);
  };
  read_records(file.in, builder.reading.threads, count, read, [&](const auto& record) {
    const auto& [node, is_model_point] = record;
    builder.add_node(node);
    if (is_model_point) pin(builder.mesh, builder.mesh.node_count() - 1);
  });
}

void read_elements(GmshFile& file) {
  Builder& builder = file.builder;
  const std::size_t count = file.in.count(8, "elements");
  file.start_data();
  builder.expect_cells(file.in, count);
  Header run;
  const auto read = [&](Scanner& in, std::size_t index) {
    while (in.binary && run.left == 0) run = read_header(in, count - index);
    if (in.binary) --run.left;
    Element element{.id = GmshFile::integer(in, "an element's number"), .cell = {}};
    const Header header = in.binary ? run : read_header(in, 1);
    std::int64_t partitions = 0;
    for (std::size_t i = 0; i < header.tags; ++i) {
      const std::int64_t tag = GmshFile::integer(in, "an element's tag");
      if (i < element.tags.size()) {
        element.tags[i] = tag;
      } else {
        partitions = joined(partitions, tag);
      }
    }
    element.cell = builder.read_cell(in, GmshFile::shape(in, header.type, element.id));
    return std::pair(element, partitions);
  };
  Element previous;
  std::vector<std::int64_t> partitions;
  read_records(file.in, builder.reading.threads, count, read, [&](const auto& record) {
    const Element& element = record.first;
    const auto& [id, cell, tags] = element;
    // Gmsh writes an element again for each further physical group that it is in, and reversed if the group says so.
    if (cell.dimension() == 2 && tags[0] != previous.tags[0] && tags[1] == previous.tags[1] &&
        std::ranges::is_permutation(cell, previous.cell)) {
      file.overlapping_groups = true;
      builder.repeat_element(previous.cell, cell);
    } else {
      builder.add_element(previous = element);
    }
    const std::size_t end = builder.element_count();
    if (tags[0] != 0) file.add_to_group({cell.dimension(), tags[0]}, {end - 1, end});
    if (record.second == 0) return;
    partitions.resize(end);
    partitions.back() = record.second;
  });
  if (partitions.empty()) return;
  partitions.resize(builder.element_count());
  add_labels(builder.mesh, builder.extras.elements, std::move(partitions), "partitions");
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
