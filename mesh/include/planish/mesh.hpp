// A mesh, either as a view of the caller's arrays or as a value that owns them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "planish/diagnostic.hpp"

namespace planish {

inline constexpr std::size_t max_nodes = 500'000'000;
inline constexpr std::size_t max_cells = 500'000'000;
inline constexpr std::size_t max_valence = 2048;  ///< cells at one node
inline constexpr int max_sides = 64;              ///< of a polygon

/// An array of 32- or 64-bit signed integers that someone else owns.
class Integers {
 public:
  Integers() = default;
  // NOLINTBEGIN(google-explicit-constructor): either width converts, as for std::span
  Integers(const std::int32_t* data, std::size_t size) : data_(data), size_(size) {}
  Integers(const std::int64_t* data, std::size_t size) : data_(data), size_(size), wide_(true) {}
  Integers(const std::vector<std::int32_t>& values) : Integers(values.data(), values.size()) {}
  Integers(const std::vector<std::int64_t>& values) : Integers(values.data(), values.size()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool wide() const { return wide_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  bool wide_ = false;
};

/// What the values of a point field are. The first field that is a depth or an elevation is the mesh's *bed*.
enum class FieldKind {
  quantity,
  classes,    ///< flags or labels, which are never blended: a node takes those of the nearest input node
  depth,      ///< of the bed below the datum, in metres
  elevation,  ///< of the bed above it
};

/// A point field that is resampled in place at the nodes' new positions, or a cell field.
struct FieldView {
  double* values = nullptr;  ///< `components` values a node or a cell, with no gaps
  int components = 1;
  double fill_value = std::numeric_limits<double>::quiet_NaN();  ///< stands for missing data, as NaN does
  FieldKind kind = FieldKind::quantity;
  /// The most by which the field, as a piecewise-linear surface, may change at an input node; 0 sets no limit.
  double max_change = 0;
};

enum class Memory { host, device };

/// The caller's own arrays. Only the points, their count and the connectivity are required.
struct MeshView {
  double* points = nullptr;  ///< smoothed in place
  std::size_t node_count = 0;
  int dimension = 2;       ///< 2, or 3 for a mesh in any plane or on a curved surface
  std::size_t stride = 0;  ///< doubles from one point to the next; 0 means `dimension`

  Integers connectivity{};  ///< the nodes of each cell, counted from 0, wound either way
  int nodes_per_cell = 3;   ///< ignored when there are offsets
  Integers offsets{};       ///< for mixed meshes: where each cell starts, and then the total

  Integers regions{};                    ///< a tag a cell; nodes between regions are fixed, or slide
  const std::uint8_t* pinned = nullptr;  ///< a flag a node; a pinned node never moves
  /// Pairs of nodes. They are fixed, but may slide where the line lies on a boundary or an interface.
  Integers lines{};
  Integers line_tags{};  ///< a tag a line; a node where the tag changes does not slide

  const double* metric = nullptr;  ///< a tensor a node; read only, so list it in `fields` to resample it
  int metric_components = 3;       ///< 1 (edge length), 3 (m11, m12, m22), 4, 6 (xx yy zz xy yz xz) or 9
  std::vector<FieldView> fields{};

  bool single_precision = false;  ///< move nodes only to coordinates that a float can hold

  double* quality_before = nullptr;  ///< output, a value a cell
  double* quality = nullptr;         ///< output, a value a cell
  std::int32_t* colors = nullptr;    ///< output, a value a node; -1 on fixed nodes

  Memory memory = Memory::host;  ///< where all the arrays above live
  void* stream = nullptr;        ///< the cudaStream_t that orders work on device arrays

  /// What messages call each node and cell, when not its index. Always in host memory.
  const std::int64_t* node_ids = nullptr;
  const std::int64_t* cell_ids = nullptr;

  /// Outputs under Options::assess, a value a cell: its quality against its own target.
  double* target_quality_before = nullptr;
  double* target_quality = nullptr;

  /// The nodes at rest, laid out as `points`. The free nodes then follow the fixed ones, and fields travel with them.
  const double* reference = nullptr;
  /// A field whose second derivatives give the metric. Read only, so list it in `fields` to resample it.
  FieldView adapt{};
  double* adapted_metric = nullptr;  ///< output with `adapt`: at each node of the result, xx yy zz xy yz xz

  // Used only with Options::flip.
  void* new_connectivity = nullptr;      ///< output, of the type and length of `connectivity`, which it may be
  Integers labels{};                     ///< a tag a cell; edges between two labels stay, though their nodes move
  std::vector<FieldView> cell_fields{};  ///< remapped in place, so that each keeps its integral

  /// With 1, a cell of five or more nodes is a polygon. With 2, each cell lists its corners, the middles of the edges
  /// that start at them, and perhaps its centre: 6 nodes for a triangle, and 8 or 9 for a quad.
  int order = 1;

  bool lonlat = false;  ///< as Options::lonlat
  /// The mesh is for a solver that uses circumcentres: Target::automatic means `orthogonal`, which is always measured.
  bool orthogonal = false;
};

struct Field {
  std::string name;
  int components = 1;
  std::vector<double> values;
  double fill_value = std::numeric_limits<double>::quiet_NaN();
  FieldKind kind = FieldKind::quantity;
  double max_change = 0;
};

/// What `read` keeps of a file so that `write` can hand it back whole.
class Source;

/// A mesh that owns its arrays. Members mean what they do in MeshView, and optional ones may be empty.
struct Mesh {
  std::vector<double> points;  ///< x, y and z of each node
  std::vector<std::int32_t> connectivity;
  std::vector<std::int32_t> offsets;  ///< empty when all cells are triangles

  std::vector<std::int64_t> regions;
  std::vector<std::uint8_t> pinned;
  std::vector<std::int32_t> lines;
  std::vector<std::int64_t> line_tags;

  std::vector<double> metric;
  int metric_components = 3;
  std::vector<Field> fields;
  bool single_precision = false;

  std::vector<double> quality_before;  ///< filled by `smooth`
  std::vector<double> quality;         ///< filled by `smooth` and `quality`
  std::vector<std::int32_t> colors;    ///< filled by `smooth`

  std::vector<std::int64_t> node_ids;
  std::vector<std::int64_t> cell_ids;

  std::string regions_from;           ///< the array or section that gave the regions
  std::string pins_from;              ///< the array that gave the pins
  std::vector<std::string> warnings;  ///< the messages of `diagnostics`
  std::shared_ptr<const Source> source;
  std::vector<Diagnostic> diagnostics{};  ///< what reading noticed

  std::vector<double> target_quality_before;  ///< filled as `quality_before` and `quality` are, under Options::assess
  std::vector<double> target_quality;

  std::vector<double> reference;
  std::string adapt;                   ///< the name of one of `fields`
  std::vector<double> adapted_metric;  ///< filled by `smooth`

  std::vector<std::int64_t> labels;
  std::string labels_from;  ///< the arrays or sections that gave the labels
  std::vector<Field> cell_fields;

  int order = 1;

  bool lonlat = false;      ///< the file says that its coordinates are degrees
  bool orthogonal = false;  ///< set for a UGRID file

  [[nodiscard]] std::size_t node_count() const { return points.size() / 3; }
  [[nodiscard]] std::size_t cell_count() const {
    return offsets.empty() ? connectivity.size() / 3 : offsets.size() - 1;
  }
  /// A view of every array that is not empty. Throws ArgumentError for a wrong length or name.
  [[nodiscard]] MeshView view();
};

}  // namespace planish
