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
  const auto read_node = [&](Scanner& from, std::size_t index) {
    from.next_line();
    const Node node = builder.read_node(from, static_cast<std::int64_t>(index) + 1, 2);
    return std::pair(node, from.integer("a node's label"));
  };
  read_records(in, builder.reading.threads, nodes, read_node, [&](const auto& record) {
    labels.push_back(record.second);
    builder.node_numbers.add(std::ssize(labels));
    builder.add_point(record.first);
  });

  builder.name_tags({"region"});
  builder.expect_cells(in, triangles + edges);
  for (const std::size_t size : {3, 2}) {
    const auto read = [&](Scanner& from, std::size_t /*index*/) {
      from.next_line();
      const Element element{0, builder.read_cell(from, {size}), {from.integer("a label")}};
      if (from.at_number()) from.expected("the end of the line (is a count on the first line too low?)");
      return element;
    };
    read_records(in, builder.reading.threads, size == 3 ? triangles : edges, read, [&](Element element) {
      element.id = static_cast<std::int64_t>(builder.element_count()) + 1;
      builder.add_element(element);
    });
  }
  if (in.next_line() && in.at_number()) in.fail("there are more edges than the first line says");
}

}  // namespace planish::io
