// The sections of a legacy VTK file: https://docs.vtk.org/en/latest/vtk_file_formats/vtk_legacy_file_format.html
#include <cmath>
#include <optional>

#include "io/vtk/legacy_data.hpp"
#include "io/vtk/screen.hpp"

namespace planish::io {
namespace {

constexpr std::string_view dataset_names[] = {"UNSTRUCTURED_GRID", "POLYDATA", "STRUCTURED_GRID", "RECTILINEAR_GRID",
                                              "STRUCTURED_POINTS"};

class LegacyScreen {
 public:
  LegacyScreen(const InputFile& file, Threads& threads, bool to_text)
      : file_(file), in_(file.bytes, file.name()), to_text_(to_text), arrays_(in_, threads, to_text) {}

  Screened run() {
    const std::string title = header();
    bool ends_in_mesh = false;
    while (in_.more()) {
      ends_in_mesh = geometry() || topology();
      if (!ends_in_mesh && !data()) {
        in_.expected(in_.at_number() ? "a keyword (is the count before it too low?)" : "a keyword of this dataset");
      }
    }
    check_counts();
    std::string out = cat("# vtk DataFile Version ", offsets_layout_.value_or(false) ? "5.1\n" : "4.2\n", title,
                          to_text_ ? "\nASCII" : "\nBINARY", "\nDATASET ", dataset_names[int(dataset_)], '\n');
    std::size_t size = dimensions_.size() + points_.size() + cells_.size() + types_.size() + 1024;
    size += whole_.size() + on_cells_.size() + on_points_.size();
    make_room(out, size);
    // Gmsh expects the points first, and VTK takes the dataset's own field anywhere before the other arrays.
    out.append(dimensions_).append(points_).append(cells_).append(types_);
    whole_.append_to(out, "");
    on_cells_.append_to(out, "CELL_DATA");
    on_points_.append_to(out, "POINT_DATA");
    // A cell type that is cut short no longer fits its cell.
    const bool unsure =
        ends_in_mesh && !in_.binary && dataset_ != Dataset::unstructured && !is_space(file_.bytes.back());
    return {
        .dataset = dataset_, .bytes = std::move(out), .open_ended = unsure, .extent = extent_, .direction = direction_};
  }

 private:
  std::string header() {
    in_.more();
    in_.line();
    const std::size_t start = in_.position();
    std::string_view title = in_.line();
    const auto is_encoding = [](std::string_view word) { return same(word, "ASCII") || same(word, "BINARY"); };
    if (is_encoding(trim(title)) && !is_encoding(in_.peek())) {  // the title is missing
      title = {};
      in_.seek(start);
    } else if (title.empty() && !is_encoding(in_.peek())) {
      title = in_.line();
    }
    in_.binary = in_.accept("BINARY");
    if (!in_.binary && !in_.accept("ASCII")) in_.expected("ASCII or BINARY");
    in_.expect("DATASET");
    const auto* name = std::find_if(std::begin(dataset_names), std::end(dataset_names),
                                    [&](std::string_view known) { return in_.accept(known); });
    if (name == std::end(dataset_names)) in_.expected("a dataset type such as UNSTRUCTURED_GRID");
    dataset_ = static_cast<Dataset>(name - dataset_names);
    return std::string(title.substr(0, std::min<std::size_t>(title.find('\0'), 250)));
  }

  /// Takes the keyword of a section that may stand only once.
  bool section(std::string_view keyword) {
    if (!in_.accept(keyword)) return false;
    if (!sections_.insert(keyword).second) in_.fail(cat("there is a second ", keyword, " section"));
    return true;
  }

  void coordinates(std::string_view keyword, std::size_t n, std::size_t components) {
    const ValueType& type = arrays_.type();
    if (type.bits == 1) in_.fail("coordinates cannot be bits");
    points_ += cat(keyword, ' ', n, ' ', type.legacy, '\n');
    arrays_.copy(type.legacy, n, components, points_);
  }

  bool geometry() {
    if (dataset_ <= Dataset::structured && section("POINTS")) {
      point_count_ = arrays_.count(3, "points");
      coordinates("POINTS", *point_count_, 3);
      return true;
    }
    if (dataset_ >= Dataset::structured && shape()) return true;
    constexpr std::string_view axes[] = {"X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES"};
    for (int axis = 0; axis < 3 && dataset_ == Dataset::rectilinear; ++axis) {
      if (!section(axes[axis])) continue;
      axis_counts_[axis] = arrays_.count(1, "coordinates");
      coordinates(axes[axis], axis_counts_[axis], 1);
      return true;
    }
    return dataset_ == Dataset::image && placement();
  }

  bool shape() {
    const bool given = !dimensions_.empty();
    if (section("DIMENSIONS")) {
      for (std::int64_t& n : shape_) n = in_.integer("a dimension");
    } else if (section("EXTENT")) {
      std::array<int, 6> extent{};
      for (int& bound : extent) {
        const std::int64_t value = in_.integer("a bound of the extent");
        if (std::abs(static_cast<double>(value)) > max_nodes) in_.fail(cat("EXTENT cannot hold ", value));
        bound = static_cast<int>(value);
      }
      for (int axis = 0; axis < 3; ++axis) shape_[axis] = extent[2 * axis + 1] - extent[2 * axis] + 1;
      extent_ = extent;
    } else {
      return false;
    }
    if (given) in_.fail("there are both DIMENSIONS and EXTENT");
    dimensions_ = cat("DIMENSIONS ", shape_[0], ' ', shape_[1], ' ', shape_[2], '\n');
    return true;
  }

  double finite_number(std::string_view keyword) {
    const double value = in_.real("a number");
    if (!std::isfinite(value)) in_.fail(cat(keyword, " is not finite"));
    return value;
  }

  /// Where an image lies.
  bool placement() {
    if (section("DIRECTION")) {
      for (double& value : direction_.emplace()) value = finite_number("DIRECTION");
      return true;
    }
    for (const std::string_view keyword : {"ORIGIN", "SPACING", "ASPECT_RATIO"}) {
      if (!section(keyword)) continue;
      points_ += keyword;
      for (int axis = 0; axis < 3; ++axis) points_ += cat(' ', finite_number(keyword));
      points_ += '\n';
      return true;
    }
    return false;
  }

  bool topology() {
    if (dataset_ == Dataset::unstructured && section("CELL_TYPES")) {
      type_count_ = arrays_.count(1, "cell types");
      types_ = cat("CELL_TYPES ", type_count_, '\n');
      const ValueType& type = *legacy_type("int");
      const std::string_view bytes = arrays_.read(type, type_count_, "cell types");
      for (std::size_t cell = 0; cell < type_count_; ++cell) {
        const auto value = load_big_endian<std::int32_t>(bytes.data() + 4 * cell);
        if (value < 0 || value > 255) in_.fail(cat("cell ", cell, " has the unknown type ", value));
      }
      arrays_.write(type, bytes, type_count_, 1, types_);
      return true;
    }
    for (const std::string_view keyword : {"CELLS", "VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"}) {
      if (dataset_ != (keyword == "CELLS" ? Dataset::unstructured : Dataset::polydata) || !section(keyword)) continue;
      const std::size_t n = arrays_.count(1, "cells");
      const std::size_t size = arrays_.count(1, "numbers in the cell list");
      const std::size_t start = in_.position();
      const bool with_offsets = in_.accept("OFFSETS");
      in_.seek(start);
      if (n == 0 && size == 0 && !with_offsets) return true;
      if (offsets_layout_.value_or(with_offsets) != with_offsets) in_.fail("the cell lists are in two layouts");
      offsets_layout_ = with_offsets;
      if (n != 0) cells_ += cat(keyword, ' ', n, ' ', size, '\n');
      with_offsets ? cells_with_offsets(n, size) : counted_cells(n, size);
      return true;
    }
    return false;
  }

  /// Up to version 4.2, each cell is its number of nodes and then the nodes.
  void counted_cells(std::size_t n, std::size_t size) {
    const ValueType& type = *legacy_type("int");
    const std::string_view bytes = arrays_.read(type, size, "numbers in the cell list");
    std::size_t at = 0;
    std::size_t written = 0;
    for (std::size_t cell = 0; cell < n; ++cell) {
      if (at == size) in_.fail(cat("the cell list of ", size, " numbers ends after ", cell, " of ", n, " cells"));
      const std::int64_t nodes = load_big_endian<std::int32_t>(bytes.data() + 4 * at);
      if (nodes < 0 || at + nodes >= size) {
        in_.fail(cat("cell ", cell, " claims ", nodes, " nodes, which the cell list of ", size, " numbers lacks"));
      }
      at += nodes + 1;
      // Text has a cell a line, so it is made for each run of cells of one size.
      if (!to_text_ || (at < size && load_big_endian<std::int32_t>(bytes.data() + 4 * at) == nodes)) continue;
      arrays_.write(type, bytes.substr(4 * written), at - written, nodes + 1, cells_);
      written = at;
    }
    if (at != size) in_.fail(cat("the ", n, " cells take ", at, " numbers, but the cell list has ", size));
    if (!to_text_) arrays_.write(type, bytes, size, 1, cells_);
    cell_count_ += n;
  }

  void cells_with_offsets(std::size_t n, std::size_t size) {
    if (n == 0 && size != 0) in_.fail("there is connectivity but there are no offsets");
    for (const std::string_view keyword : {"OFFSETS", "CONNECTIVITY"}) {
      in_.expect(keyword);
      const ValueType& found = arrays_.type();
      if (found.floating() || found.bits < 32) in_.fail(cat(keyword, " must be 32- or 64-bit integers"));
      const bool offsets = keyword == "OFFSETS";
      // VTK wants both arrays of one type.
      const ValueType& wide = *xml_type("Int64");
      std::string_view bytes = arrays_.read(in_.binary ? found : wide, offsets ? n : size, "cells");
      std::string widened;
      if (in_.binary && found.bits == 32) bytes = widened = widen(bytes);
      if (offsets) check_offsets(bytes, size);
      if (n != 0) cells_ += cat(keyword, ' ', wide.legacy, '\n');
      if (n != 0) arrays_.write(wide, bytes, bytes.size() / 8, 9, cells_);
      std::string dropped;
      arrays_.copy_metadata(1, dropped);
    }
    cell_count_ += n == 0 ? 0 : n - 1;
  }

  static std::string widen(std::string_view narrow) {
    std::string wide;
    wide.reserve(2 * narrow.size());
    for (std::size_t at = 0; at < narrow.size(); at += 4) {
      wide.append(4, (narrow[at] & 0x80) != 0 ? '\xFF' : '\0').append(narrow.substr(at, 4));
    }
    return wide;
  }

  void check_offsets(std::string_view bytes, std::size_t size) const {
    std::int64_t last = 0;
    for (std::size_t i = 0; 8 * i < bytes.size(); ++i) {
      const auto offset = load_big_endian<std::int64_t>(bytes.data() + 8 * i);
      if (i == 0 ? offset != 0 : offset < last) in_.fail(cat("the offset of cell ", i, " is out of order: ", offset));
      last = offset;
    }
    if (static_cast<std::size_t>(last) != size) in_.fail(cat("the offsets end at ", last, ", not at ", size));
  }

  bool data() {
    const bool points = in_.accept("POINT_DATA");
    if (points || in_.accept("CELL_DATA")) {
      current_ = points ? &on_points_ : &on_cells_;
      const std::size_t tuples = arrays_.count(0, points ? "points" : "cells");
      if (current_->tuples.value_or(tuples) != tuples) in_.fail("this section's count differs from the last one's");
      current_->tuples = tuples;
      return true;
    }
    return current_->read();
  }

  void check_counts() {
    const auto agree = [&](std::string_view keyword, std::size_t found, std::size_t wanted, const char* things) {
      if (found != wanted) in_.fail(cat(keyword, " is for ", found, ' ', things, ", but the mesh has ", wanted));
    };
    if (dataset_ <= Dataset::structured && !point_count_) in_.expected("POINTS");
    GridSize size{point_count_.value_or(0), cell_count_};
    if (dataset_ >= Dataset::structured) {
      if (dimensions_.empty()) in_.expected("DIMENSIONS");
      size = grid_size(shape_, file_);
      agree("POINTS", point_count_.value_or(size.points), size.points, "points");
    }
    for (int axis = 0; axis < 3 && dataset_ == Dataset::rectilinear; ++axis) {
      agree("a list of coordinates", axis_counts_[axis], shape_[axis], "points on its axis");
    }
    if (dataset_ == Dataset::image && sections_.size() != (direction_ ? 4U : 3U))
      in_.expected("one each of ORIGIN and SPACING");
    if (size.cells == 0 || size.points == 0) in_.fail("the file has no cells or no points");
    if (const std::string why = beyond_limits(size.points, size.cells); !why.empty()) file_.fail(why);
    if (dataset_ == Dataset::unstructured) agree("CELL_TYPES", type_count_, size.cells, "cells");
    for (const LegacyData* a : {&on_points_, &on_cells_}) {
      if (a->size() == 0 && a->tuples.value_or(0) == 0) continue;
      const bool points = a == &on_points_;
      agree(points ? "POINT_DATA" : "CELL_DATA", a->tuples.value_or(0), points ? size.points : size.cells,
            points ? "points" : "cells");
    }
  }

  const InputFile& file_;
  Scanner in_;
  bool to_text_;
  LegacyArrays arrays_;

  Dataset dataset_{};
  std::set<std::string_view> sections_;
  std::string dimensions_, points_, cells_, types_;
  std::optional<bool> offsets_layout_;
  std::optional<std::size_t> point_count_;
  std::size_t cell_count_ = 0;
  std::size_t type_count_ = 0;
  std::int64_t shape_[3] = {};
  std::optional<std::array<int, 6>> extent_;
  std::optional<std::array<double, 9>> direction_;
  std::size_t axis_counts_[3] = {};
  LegacyData whole_{in_, arrays_}, on_points_{in_, arrays_}, on_cells_{in_, arrays_};
  LegacyData* current_ = &whole_;
};

}  // namespace

Screened screen_legacy(const InputFile& file, Threads& threads, bool to_text) {
  return LegacyScreen(file, threads, to_text).run();
}

}  // namespace planish::io
