// Medit's meshes, as Mmg, FreeFEM, Gmsh and libMeshb write them.
#include <map>
#include <set>

#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/native/medit_file.hpp"
#include "io/rules/labels.hpp"
#include "io/selection.hpp"

namespace planish::io {
namespace {

/// What a section's records are about, as the corners of a cell: 1 for vertices, 2 for edges and so on.
std::size_t subject(Keyword keyword) {
  switch (keyword) {
    case Keyword::edges:
    case Keyword::edges_p2:
    case Keyword::required_edges:
    case Keyword::periodic_edges:
      return 2;
    case Keyword::triangles:
    case Keyword::triangles_p2:
    case Keyword::required_triangles:
      return 3;
    case Keyword::quads:
    case Keyword::quads_q2:
    case Keyword::required_quads:
      return 4;
    default:
      return 1;
  }
}

bool holds_curved_cells(Keyword keyword) { return keyword >= Keyword::triangles_p2 && keyword <= Keyword::quads_q2; }
bool holds_cells(Keyword keyword) {
  return (keyword >= Keyword::edges && keyword <= Keyword::quads) || holds_curved_cells(keyword);
}

Shape shape_of(Keyword keyword) {
  return holds_curved_cells(keyword) ? Shape{3 * (subject(keyword) - 1), 2} : Shape{subject(keyword)};
}

/// The numbers in one record of a section of cells, or of things that are fixed.
std::size_t record_length(Keyword keyword) {
  return holds_cells(keyword) ? shape_of(keyword).size + 1 : keyword >= Keyword::periodic_vertices ? 2 : 1;
}

class MeditReader {
 public:
  explicit MeditReader(Builder& builder) : builder_(builder), file_(builder.document()) {}

  void run() {
    builder_.name_tags({"medit:ref"});
    for (Keyword keyword{}; keyword = file_.next(), keyword != Keyword::end;) {
      if (keyword == Keyword::vertices) {
        vertices();
        revisit(true);
      } else if (keyword == Keyword::solution) {
        solution();
      } else if (holds_cells(keyword) && has_vertices_) {
        cells(keyword);
      } else {
        waiting_.emplace_back(keyword, in_.position());
        file_.skip(record_length(keyword));
      }
    }
    if (!has_vertices_) in_.fail("the file has no Vertices");
    revisit(false);
    keep_triangles();
    if (file_.ended) return;
    // Some writers leave End out.
    if (!file_.document.file.ends_with_line_end() || builder_.unused_nodes() != 0) in_.expected("End");
    warn(builder_.mesh, Code::maybe_truncated, "the file has no End; it may be cut short");
  }

 private:
  /// Where the nodes of a section's cells stand in the mesh.
  struct Section {
    std::size_t start = 0;
    std::size_t stride = 0;
  };

  /// Reads the sections of cells, or the others, that had to wait for what they refer to.
  void revisit(bool of_cells) {
    const std::size_t resume = in_.position();
    for (const auto& [keyword, position] : waiting_) {
      if (holds_cells(keyword) != of_cells) continue;
      in_.seek(position);
      of_cells ? cells(keyword) : fixed(subject(keyword), record_length(keyword));
    }
    in_.seek(resume);
  }

  void vertices() {
    if (has_vertices_) in_.fail("there is a second Vertices section");
    has_vertices_ = true;
    const std::size_t count = file_.count(file_.dimension + 1, "vertices");
    builder_.expect_nodes(in_, count, file_.document, file_.storage());
    std::vector<std::int64_t>& references = builder_.extras.node_tags.emplace_back(Tags{"medit:ref", {}}).values;
    make_room(references, count);
    const auto read = [&](Scanner& in, std::size_t index) {
      const Node node = builder_.read_node(in, static_cast<std::int64_t>(index) + 1, file_.dimension);
      return std::pair(node, file_.integer(in, "a vertex's reference"));
    };
    read_records(in_, builder_.reading.threads, count, read, [&](const auto& record) {
      references.push_back(record.second);
      builder_.node_numbers.add(std::ssize(references));
      builder_.add_point(record.first);
    });
  }

  void cells(Keyword keyword) {
    const std::size_t size = subject(keyword);
    const Shape shape = shape_of(keyword);
    const std::size_t count = file_.count(shape.size + 1, size == 2   ? "edges"
                                                          : size == 3 ? "triangles"
                                                                      : "quadrilaterals");
    builder_.expect_cells(in_, count);
    const Section section = size == 2 ? Section{builder_.mesh.lines.size(), size * shape.order}
                                      : Section{builder_.mesh.connectivity.size(), shape.size};
    if (count != 0) sections_[size][counts_[size]] = section;
    const auto read = [&](Scanner& in, std::size_t /*index*/) {
      const Cell cell = file_.wide() ? builder_.read_cell<std::int64_t>(in, shape) : builder_.read_cell(in, shape);
      return Element{0, cell, {file_.integer(in, "a cell's reference")}};
    };
    read_records(in_, builder_.reading.threads, count, read, [&](Element element) {
      element.id = ++counts_[size];
      builder_.add_element(element);
    });
  }

  /// Pins the nodes of the vertices or cells that a section lists.
  void fixed(std::size_t size, std::size_t per_record) {
    Mesh& mesh = builder_.mesh;
    for (std::size_t left = per_record * file_.count(per_record, "records"); left > 0; --left) {
      const std::int64_t id = file_.integer("the number of a vertex or a cell");
      if (size == 1) {
        pin(mesh, builder_.node(in_, id));
        continue;
      }
      if (id < 1 || id > counts_[size]) in_.fail(cat("there is no ", size == 2 ? "edge " : "cell ", id));
      const auto& [before, section] = *std::prev(sections_[size].lower_bound(id));
      const NodeSpan nodes = size == 2 ? mesh.lines : mesh.connectivity;
      for (const std::int32_t node :
           nodes.subspan(section.start + (id - 1 - before) * section.stride, section.stride)) {
        pin(mesh, node);
      }
      if (size == 3) required_triangles_.insert(id);
    }
  }

  void keep_triangles() {
    const Elements& elements = builder_.extras.elements;
    if (!file_.triangle_data.empty()) keep_cells(builder_.mesh, elements, every_cell, file_.triangle_data);
    const auto is_required = [&](std::size_t i) {
      return elements.sizes[i] == 3 && required_triangles_.contains(builder_.cell_numbers[i]);
    };
    if (!required_triangles_.empty()) keep_cells(builder_.mesh, elements, is_required, "RequiredTriangles");
  }

  void solution() {
    if (!has_vertices_) in_.fail("SolAtVertices must come after Vertices");
    for (Field& field : file_.solution(builder_.mesh.node_count(), builder_.point_names(), false)) {
      builder_.extras.fields.push_back(std::move(field));
    }
  }

  Builder& builder_;
  MeditFile file_;
  Scanner& in_ = file_.in;
  bool has_vertices_ = false;
  std::vector<std::pair<Keyword, std::size_t>> waiting_;
  std::set<std::int64_t> required_triangles_;
  std::int64_t counts_[5] = {};                  ///< by subject
  std::map<std::int64_t, Section> sections_[5];  ///< by subject, and by the number of its cells before them
};

}  // namespace

void read_medit(Builder& builder) { MeditReader(builder).run(); }

}  // namespace planish::io
