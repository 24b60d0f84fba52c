// ADCIRC's fort.14 and SCHISM's hgrid.gr3. They are read as Fortran reads them: a record is a line, commas are
// blanks, and whatever follows a record's last number is a comment.
#include "io/formats.hpp"
#include "io/native/builder.hpp"

namespace planish::io {
namespace {

void read_nodes(Scanner& in, Builder& builder, std::size_t count) {
  Document& document = builder.document();
  builder.expect_nodes(in, count, document);
  const std::size_t column = builder.add_field(document, "depth", 1);
  std::vector<double>& depth = builder.extras.fields.back().values;
  make_room(depth, count);
  const auto read = [&](Scanner& from, std::size_t /*index*/) {
    from.next_line();
    const Node node = builder.read_node(from, from.integer("a node's number"), 2);
    return std::pair(node, document.parse(from, column));
  };
  read_records(in, builder.reading.threads, count, read, [&](const auto& record) {
    builder.add_node(record.first);
    depth.push_back(document.note(record.second, column, depth.size(), 0));
  });
  builder.close_nodes(in);
}

void read_elements(Scanner& in, Builder& builder, std::size_t count) {
  builder.read_elements(in, count, [&](Scanner& from, std::size_t /*index*/) {
    from.next_line();
    const std::int64_t id = from.integer("an element's number");
    const std::int64_t size = from.integer("an element's number of nodes");
    if (size != 3 && size != 4) {
      from.fail(cat("element ", id, " has ", size, " nodes, not 3 or 4"));
    }
    return Element{id, builder.read_cell(from, {static_cast<std::size_t>(size)})};
  });
}

/// IBTYPE, which SCHISM leaves out for open boundaries.
std::int64_t boundary_type(Scanner& in) {
  const std::string_view word = in.word();
  std::int64_t type = 0;
  std::from_chars(word.data(), word.data() + word.size(), type);
  return type;
}

void read_segment(Scanner& in, Builder& builder, bool land, std::int64_t tag) {
  in.next_line();
  const std::size_t count = in.count(2, "nodes on a boundary");
  const std::int64_t type = land ? boundary_type(in) : 0;
  // Internal barriers pair each node with one across the weir, and type 94 with its periodic twin. Every barrier
  // gives a height at each node.
  const bool paired = type == 4 || type == 5 || type == 24 || type == 25 || type == 64 || type == 94;
  const bool held = paired || type == 3 || type == 13 || type == 23;
  std::vector<std::int32_t> sides[2];
  for (std::size_t i = 0; i < count; ++i) {
    in.next_line();
    for (int side = 0; side < (paired ? 2 : 1); ++side) {
      sides[side].push_back(builder.node(in, in.integer("a boundary node's number")));
      if (held) pin(builder.mesh, sides[side].back());
    }
  }
  // Periodic pairs may come in any order, so they are not joined by lines.
  if (type == 94) return;
  for (const std::vector<std::int32_t>& side : sides) builder.add_string(side, tag);
}

/// The open or the land boundaries. False if the file ends before them.
bool read_boundaries(Scanner& in, Builder& builder, bool land, std::int64_t& tag) {
  if (!in.next_line() || !in.at_number()) return false;
  const std::size_t segments = in.count(2, land ? "land boundaries" : "open boundaries");
  Scanner ahead = in;
  int numbers = 1;
  for (; numbers < 5 && ahead.at_number(); ++numbers) ahead.word();
  if (!land && numbers == 5) in.fail("there are more elements than the second line says");
  // The total of the nodes is often wrong in real files, and the models only size arrays with it.
  if (in.next_line() || segments != 0) in.integer("the total number of boundary nodes");
  const std::string kind = land ? "land" : "open";
  for (std::size_t segment = 1; segment <= segments; ++segment) {
    const std::size_t first = builder.element_count();
    read_segment(in, builder, land, ++tag);
    for (const std::string& name : {kind, cat(kind, '_', segment)})
      builder.add_set(name, {{first, builder.element_count()}});
  }
  return true;
}

}  // namespace

void read_adcirc(Builder& builder) {
  const InputFile& file = builder.document().file;
  Scanner in(file.bytes, file.name(), adcirc_syntax);
  in.line();
  in.more();
  const std::size_t elements = in.count(10, "elements");
  const std::size_t nodes = in.count(8, "nodes");
  builder.name_tags({"region"});
  read_nodes(in, builder, nodes);
  read_elements(in, builder, elements);
  std::int64_t tag = 0;
  if (read_boundaries(in, builder, false, tag) && !read_boundaries(in, builder, true, tag)) {
    warn(builder.mesh, Code::maybe_truncated, "the file ends before its land boundaries; it may be cut short");
  }
}

}  // namespace planish::io
