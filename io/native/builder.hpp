// Collects what a reader finds into a Mesh and its Source.
#pragma once

#include <array>
#include <map>
#include <span>

#include "io/memory.hpp"
#include "io/native/numbering.hpp"
#include "io/records.hpp"
#include "io/rules/arrays.hpp"
#include "io/scanner.hpp"
#include "io/source.hpp"

namespace planish::io {

/// A format's type of cell.
struct Shape {
  std::size_t size = 0;
  std::uint8_t order = 1;
  std::array<std::uint8_t, 9> places{0, 1, 2, 3, 4, 5, 6, 7, 8};  ///< of each of the file's nodes, in VTK's order
};

/// A 3-node line that lists its middle between its ends.
inline constexpr Shape line3_in_a_row{3, 2, {0, 2, 1}};

/// A cell of up to nine nodes, in VTK's order.
struct Cell {
  std::size_t size = 0;
  std::array<std::int32_t, 9> nodes{};
  std::uint8_t order = 1;
  bool ends_file = false;
  std::uint8_t width = 0;  ///< these two as in a CellRecord
  std::size_t position = 0;

  [[nodiscard]] auto begin() const { return nodes.begin(); }
  [[nodiscard]] auto end() const { return nodes.begin() + size; }
  [[nodiscard]] int dimension() const { return size == 1 ? 0 : size == order + 1U ? 1 : 2; }
};

/// A cell with its number, and the tags that `name_tags` has named.
struct Element {
  std::int64_t id = 0;
  Cell cell;
  std::array<std::int64_t, 2> tags{};
};

struct Node {
  std::int64_t id = 0;
  int dimension = 0;
  bool ends_file = false;
  std::array<Placed, 3> at{};
};

/// The elements from `first` up to `end`.
struct ElementRun {
  std::size_t first = 0;
  std::size_t end = 0;
};

std::vector<ElementRun> runs_of(std::span<const std::int32_t> elements);

class Builder {
 public:
  /// The source's first document is the file that was named.
  Builder(Source& source, Reading& read)
      : reading(read), extras(source.extras), cells_document(&source.documents.front()), source_(source) {}

  Reading& reading;
  Mesh mesh;
  Extras& extras;
  Numbering node_numbers;
  Numbering cell_numbers;      ///< of all cells, vertices and lines too
  std::vector<NamedSet> sets;  ///< what can be pinned by name
  Document* cells_document;    ///< the one that has the elements

  [[nodiscard]] Document& document() const { return source_.documents.front(); }
  [[nodiscard]] Names& point_names() const { return source_.point_names; }
  /// How many coordinates of a node the file can hold, where `add_point` does not tell.
  void set_dimension(int dimension) { source_.dimension = dimension; }
  void set_origin(const std::array<double, 3>& origin) { source_.origin = origin; }
  Document& add_document(InputFile file, std::string extension);

  /// Makes ready for `count` more nodes, whose coordinates this document keeps in this way.
  void expect_nodes(const Scanner& in, std::size_t count, Document& document, Storage storage = Storage::text);
  /// Reads the coordinates of the node with this number.
  [[nodiscard]] Node read_node(Scanner& in, std::int64_t id, int dimension) const;
  [[nodiscard]] Placed read_coordinate(Scanner& in, std::int64_t id) const;
  /// Takes its number and its coordinates, or only the latter.
  void add_node(const Node& node) { node_numbers.add(node.id), add_point(node); }
  void add_point(const Node& node);
  /// After the last node, and before any is referred to.
  void close_nodes(const Scanner& in);

  /// The index of the node with this number.
  [[nodiscard]] std::int32_t node(const Scanner& in, std::int64_t id) const {
    const std::int32_t index = node_numbers.find(id);
    if (index == Numbering::absent) in.fail(cat("there is no node ", id));
    return index;
  }
  /// Reads the numbers of a cell's nodes, which are Ts in a binary file.
  template <class T = std::int32_t>
  [[nodiscard]] Cell read_cell(Scanner& in, const Shape& shape) const {
    Cell cell{.size = shape.size,
              .order = shape.order,
              .width = static_cast<std::uint8_t>(in.binary ? sizeof(T) : 0),
              .position = in.position()};
    for (std::size_t i = 0; i < shape.size; ++i)
      cell.nodes[shape.places[i]] = node(in, in.number<T>("a node's number"));
    cell.ends_file = in.remaining() == 0;
    return cell;
  }

  /// Names the tags that each cell comes with. The first gives the regions, unless `extras.regions` is changed.
  void name_tags(std::initializer_list<const char*> names);
  void expect_cells(const Scanner& in, std::size_t count);
  void add_element(const Element& element);
  /// Adds a cell of any size that `check_sides` allows. A `record` with no position is not rewritten.
  void add_cell(std::int64_t id, NodeSpan nodes, std::int64_t tag, CellRecord record, int order = 1);
  /// Notes a further record of the last element, whose nodes were in the order of `first`.
  void repeat_element(const Cell& first, const Cell& again);
  /// Adds so many elements, each from read(in, index), as `read_records` calls it.
  template <class Read>
  void read_elements(Scanner& in, std::size_t count, const Read& read) {
    expect_cells(in, count);
    read_records(in, reading.threads, count, read, [&](const Element& element) { add_element(element); });
  }
  /// Joins the nodes with lines. A lone node is pinned.
  void add_string(std::span<const std::int32_t> nodes, std::int64_t tag);

  [[nodiscard]] std::size_t element_count() const { return extras.elements.sizes.size(); }
  /// Gives a name to these elements. Those of one name are one set.
  void add_set(std::string_view name, const std::vector<ElementRun>& runs);

  void add_node_set(std::string_view name, std::vector<std::int32_t> nodes);

  /// Starts a point field whose values the document keeps. Returns its column.
  std::size_t add_field(Document& document, std::string_view name, int components, Storage storage = Storage::text,
                        bool swapped = false);

  /// The same for a field of the elements.
  std::size_t add_cell_field(Document& document, const std::string& name, int components = 1,
                             Storage storage = Storage::text, bool swapped = false);

  /// For a format with no end mark, or a file without it: nodes in no cell suggest that the rest is lost.
  [[nodiscard]] std::size_t unused_nodes() const;

  /// Hides the faces that list a node twice, but for quads that are triangles so. Comes before any labels.
  void hide_collapsed();

  Mesh finish();

 private:
  void add(std::int64_t id, NodeSpan nodes, int order, const std::array<std::int64_t, 2>& tags, CellRecord record);
  void make_cell_room(std::size_t count);
  [[nodiscard]] std::vector<std::int32_t> nodes_of(const std::vector<ElementRun>& runs) const;
  void use_arrays();

  Source& source_;
  Document* points_document_ = nullptr;
  std::size_t points_column_ = 0;
  std::map<std::string, std::vector<ElementRun>> element_sets_;
};

/// Why a cell cannot have so many nodes, or nothing.
std::string check_sides(std::int64_t id, std::int64_t size);

// Each format's reader.
void read_abaqus(Builder& builder);
void read_adcirc(Builder& builder);
void read_exodus(Builder& builder);
void read_freefem(Builder& builder);
void read_gmsh(Builder& builder);
void read_medit(Builder& builder);
void read_obj(Builder& builder);
void read_off(Builder& builder);
void read_ply(Builder& builder);
void read_selafin(Builder& builder);
void read_sms_2dm(Builder& builder);
void read_stl(Builder& builder);
void read_su2(Builder& builder);
void read_triangle(Builder& builder);
void read_ugrid(Builder& builder);

/// The cell fields that an STL file's numbers are written from.
std::vector<Field> stl_facets(const Mesh& mesh);

/// Adds the metric in a Medit .sol or .solb file to a mesh of any format.
void read_metric_file(Mesh& mesh, Source& source, InputFile file, const ReadOptions& options);

}  // namespace planish::io
