// The .node and .ele files of Shewchuk's Triangle: https://www.cs.cmu.edu/~quake/triangle.node.html
#include <set>

#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

struct NodeRecord {
  Node node;
  std::vector<Placed> attributes{};
  std::int64_t marker = 0;
};

Scanner scan(const InputFile& file) {
  Scanner in(file.bytes, file.name(), triangle_syntax);
  in.more();
  return in;
}

/// A number at the end of the first line may be left out.
std::size_t optional_count(Scanner& in, std::size_t records, std::size_t absent, std::string_view things) {
  return in.more_on_line() ? in.count(2 * std::max<std::size_t>(records, 1), things) : absent;
}

void expect_end(Scanner& in, std::string_view things) {
  if (in.next_line() && in.at_number()) in.fail(cat("there are more ", things, " than the first line says"));
}

void read_nodes(Document& document, Builder& builder) {
  Scanner in = scan(document.file);
  const std::size_t count = in.count(6, "nodes");
  const std::int64_t dimension = in.more_on_line() ? in.integer("the dimension") : 2;
  if (dimension != 2 && dimension != 3) in.fail(cat("the dimension is ", dimension, ", not 2"));
  const std::size_t attributes = optional_count(in, count, 0, "attributes");
  const bool marked = optional_count(in, count, 0, "boundary markers") != 0;
  builder.expect_nodes(in, count, document);
  std::vector<std::size_t> columns(attributes);
  for (std::size_t i = 0; i < attributes; ++i) columns[i] = builder.add_field(document, cat("attribute_", i + 1), 1);
  if (marked) builder.extras.node_tags.push_back({"marker", {}});
  const auto read = [&](Scanner& from, std::size_t /*index*/) {
    from.next_line();
    NodeRecord record{builder.read_node(from, from.integer("a node's number"), static_cast<int>(dimension))};
    for (const std::size_t column : columns) record.attributes.push_back(document.parse(from, column));
    // Triangle takes a missing marker for 0, but at the very end it is more likely lost.
    if (marked && (from.more_on_line() || from.remaining() == 0)) record.marker = from.integer("a boundary marker");
    return record;
  };
  read_records(in, builder.reading.threads, count, read, [&](const NodeRecord& record) {
    const std::size_t node = builder.mesh.node_count();
    builder.add_node(record.node);
    for (std::size_t i = 0; i < attributes; ++i) {
      builder.extras.fields[i].values.push_back(document.note(record.attributes[i], columns[i], node, 0));
    }
    if (marked) builder.extras.node_tags[0].values.push_back(record.marker);
  });
  builder.close_nodes(in);
  expect_end(in, "nodes");
}

void read_elements(Document& document, Builder& builder) {
  Scanner in = scan(document.file);
  const std::size_t count = in.count(8, "triangles");
  const std::int64_t size = in.more_on_line() ? in.integer("the number of nodes in a triangle") : 3;
  if (size == 4 || size == 10) in.fail(refusal("each element", "a tetrahedron", Unsupported::solid));
  if (size != 3 && size != 6) in.fail(cat("a triangle cannot have ", size, " nodes"));
  // Each middle node lies opposite the corner of its place.
  const Shape shape = size == 3 ? Shape{3} : Shape{6, 2, {0, 1, 2, 4, 5, 3}};
  std::vector<Field>& attributes = builder.extras.cell_fields;
  std::vector<std::size_t> columns(count == 0 ? 0 : optional_count(in, count, 0, "attributes"));
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns[i] = builder.add_cell_field(document, cat("attribute_", i + 1));
  builder.cells_document = &document;
  // Triangle puts a region's attribute after any others.
  if (!attributes.empty()) builder.name_tags({"region"});
  builder.expect_cells(in, count);
  const auto read = [&](Scanner& from, std::size_t /*index*/) {
    from.next_line();
    std::pair<Element, std::vector<Placed>> record{
        {from.integer("a triangle's number"), builder.read_cell(from, shape)}, {}};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      from.advance();
      const std::size_t position = from.position();
      record.second.push_back({from.real("an attribute"), position});
    }
    return record;
  };
  read_records(in, builder.reading.threads, count, read, [&](const auto& record) {
    const auto& [element, values] = record;
    for (std::size_t i = 0; i < values.size(); ++i) {
      attributes[i].values.push_back(document.note(values[i], columns[i], builder.element_count(), 0));
    }
    builder.add_element({element.id, element.cell, {values.empty() ? 0 : to_tag(values.back().value)}});
  });
  expect_end(in, "triangles");
}

/// A marked node lies on a segment. It is pinned, unless the segment is plainly just the boundary, along which it may
/// slide: both its neighbours there have its marker, and no marked node inside the mesh is joined to it.
void pin_marked_nodes(Mesh& mesh, const Elements& elements, const std::vector<std::int64_t>& markers) {
  std::vector<std::pair<std::int32_t, std::int32_t>> edges;
  elements.for_each(mesh, [&](std::size_t /*element*/, NodeSpan nodes) {
    const Outline outline(nodes, mesh.order);
    for (std::size_t k = 0; k < outline.size(); ++k) {
      const std::int32_t a = outline[k], b = outline[k + 1];
      if (markers[a] != 0 && markers[b] != 0) edges.emplace_back(std::minmax(a, b));
    }
  });
  std::sort(edges.begin(), edges.end());
  std::vector<bool> on_boundary(markers.size());
  std::vector<int> alike(markers.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if ((i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i])) continue;
    const auto [a, b] = edges[i];
    for (const std::int32_t end : {a, b}) {
      on_boundary[end] = true;
      alike[end] += markers[a] == markers[b] ? 1 : 0;
    }
  }
  for (const auto& [a, b] : edges) {
    if (!on_boundary[a] || !on_boundary[b]) alike[a] = alike[b] = 0;
  }
  for (std::size_t node = 0; node < markers.size(); ++node) {
    if (markers[node] != 0 && alike[node] != 2) pin(mesh, node);
  }
  const auto may_be_segment = [&](std::int32_t a, std::int32_t b) {
    return markers[a] != 0 && markers[b] != 0 && !on_boundary[a];
  };
  keep_edges(mesh, elements, may_be_segment, "marked nodes");
}

/// The .poly file that Triangle writes has no nodes of its own, and lists the edges that lie on segments.
void keep_segments(Builder& builder) {
  const std::filesystem::path path = sibling(builder.document().file.path, ".poly");
  std::error_code error;
  if (!builder.reading.options.follow_references || !std::filesystem::is_regular_file(path, error)) return;
  std::set<std::pair<std::int32_t, std::int32_t>> segments;
  try {
    const InputFile file = load_file(path, builder.reading);
    Scanner in = scan(file);
    if (in.integer("the number of nodes") != 0) return;
    in.next_line();
    for (std::size_t left = in.count(6, "segments"); left > 0; --left) {
      in.next_line();
      in.integer("a segment's number");
      const Cell segment = builder.read_cell(in, {2});
      segments.emplace(segment.nodes[0], segment.nodes[1]);
    }
  } catch (const FileError& fault) {
    return warn(builder.mesh, Code::companion_cells,
                cat("segments may be flipped, since they cannot be read: ", fault.what()));
  }
  const auto is_segment = [&](std::int32_t a, std::int32_t b) { return segments.contains({a, b}); };
  keep_edges(builder.mesh, builder.extras.elements, is_segment, quote(path.filename().string()));
}

void name_markers(Builder& builder, const std::vector<std::int64_t>& markers) {
  std::map<std::int64_t, std::vector<std::int32_t>> marked;
  for (std::size_t node = 0; node < markers.size(); ++node) {
    if (markers[node] != 0) marked[markers[node]].push_back(static_cast<std::int32_t>(node));
  }
  for (auto& [marker, nodes] : marked) builder.add_node_set(cat(marker), std::move(nodes));
}

/// By its extension, or else by the second number, which is the dimension or the size of a triangle.
bool holds_nodes(const Document& document) {
  const std::string extension = extension_of(document.file.path);
  if (is_extension_of(Format::triangle, extension)) return extension == ".node";
  Scanner in = scan(document.file);
  in.word();
  return in.accept("2");
}

}  // namespace

void read_triangle(Builder& builder) {
  Document& named = builder.document();
  const bool nodes_named = holds_nodes(named);
  named.extension = nodes_named ? ".node" : ".ele";
  const std::string extension = nodes_named ? ".ele" : ".node";
  Document& other =
      builder.add_document(load_reference(sibling(named.file.path, extension), named.file, builder.reading), extension);
  if (nodes_named) {
    read_nodes(named, builder);
    named.file.blame([&] { read_elements(other, builder); });
  } else {
    named.file.blame([&] { read_nodes(other, builder); });
    read_elements(named, builder);
  }
  keep_segments(builder);
  if (builder.extras.node_tags.empty()) return;
  pin_marked_nodes(builder.mesh, builder.extras.elements, builder.extras.node_tags[0].values);
  name_markers(builder, builder.extras.node_tags[0].values);
}

}  // namespace planish::io
