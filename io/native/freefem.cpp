// The 2D .msh files of FreeFEM: three counts, then nodes, triangles and boundary edges, each with a label.
#include "io/formats.hpp"
#include "io/native/builder.hpp"

namespace planish::io {

void read_freefem(Builder& builder) {
  Document& document = builder.document();
  Scanner in(document.file.bytes, document.file.name(), freefem_syntax);
  in.more();
  const std::size_t nodes = in.count(6, "nodes");
  const std::size_t triangles = in.count(8, "triangles");
  const std::size_t edges = in.count(6, "edges");

  builder.expect_nodes(in, nodes, document);
  std::vector<std::int64_t>& labels = builder.extras.node_tags.emplace_back(Tags{"label", {}}).values;
  for (std::size_t node = 0; node < nodes; ++node) {
    in.next_line();
    builder.node_numbers.add(static_cast<std::int64_t>(node) + 1);
    builder.read_point(in, 2);
    labels.push_back(in.integer("a node's label"));
  }

  builder.name_tags({"region"});
  builder.expect_cells(in, triangles + edges);
  for (std::size_t i = 0; i < triangles + edges; ++i) {
    in.next_line();
    const Cell cell = builder.read_cell(in, i < triangles ? 3 : 2);
    builder.add_cell(static_cast<std::int64_t>(i) + 1, cell, {in.integer("a label")});
    if (in.at_number()) in.expected("the end of the line (is a count on the first line too low?)");
  }
  if (in.next_line() && in.at_number()) in.fail("there are more edges than the first line says");
}

}  // namespace planish::io
