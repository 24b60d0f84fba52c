// The Stanford polygon format, PLY, in text and in binary.
#include <limits>
#include <optional>
#include <utility>

#include "io/native/builder.hpp"
#include "io/native/ply_header.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

/// Reads one property of the record with this index.
using PropertyReader = std::function<void(std::size_t index)>;

/// Which of these names the property has, or their number.
int place_among(const PlyProperty& property, std::initializer_list<std::string_view> names) {
  const auto matches = [&](std::string_view name) { return same(property.name, name); };
  return static_cast<int>(std::ranges::find_if(names, matches) - names.begin());
}

bool is_color(const PlyProperty& property) {
  const std::string name = lower_case(property.name);
  const auto ends = [&](const char* channel) { return name.ends_with(channel); };
  return property.type->name == "uchar" && std::ranges::any_of(std::array{"red", "green", "blue", "alpha"}, ends);
}

class PlyReader {
 public:
  explicit PlyReader(Builder& builder)
      : builder_(builder),
        document_(builder.document()),
        in_(document_.file.bytes, document_.file.name(), {.by_line = true}) {}

  void run() {
    const std::vector<PlyElement> elements = read_ply_header(in_);
    for (const PlyElement& element : elements) {
      std::size_t bytes = 0;
      for (const PlyProperty& property : element.properties) {
        bytes += in_.binary ? (property.length != nullptr ? property.length : property.type)->bytes : 2;
      }
      const std::size_t count =
          in_.checked(static_cast<std::int64_t>(element.count), bytes, quote(element.name) + " elements");
      if (same(element.name, "tristrips") && count != 0) in_.fail("triangle strips are not read from PLY files");
      if (same(element.name, "vertex")) number_nodes(element);
    }
    for (const PlyElement& element : elements) {
      if (same(element.name, "vertex")) {
        vertices(element);
      } else if (same(element.name, "face")) {
        faces(element);
      } else {
        edges_or_others(element);
      }
    }
    if (!in_.binary && in_.remaining() == 0) warn(builder_.mesh, Code::maybe_truncated, open_ended);
    if (!in_.binary && in_.at_number()) in_.expected("the end of the file (is a count too low?)");
    finish();
  }

 private:
  /// Faces may come before their vertices.
  void number_nodes(const PlyElement& element) {
    if (std::exchange(has_vertices_, true)) in_.fail("there is a second list of vertices");
    const PlyType* type = nullptr;
    unsigned axes = 0;
    for (const PlyProperty& property : element.properties) {
      const int axis = place_among(property, {"x", "y", "z"});
      if (axis == 3) continue;
      if (!property.type->floating || property.length != nullptr || (type != nullptr && type != property.type)) {
        in_.fail("x, y and z must all be floats, or all doubles");
      }
      type = property.type;
      axes += 1U << (8 * axis);
    }
    if (type == nullptr || (axes != 0x101 && axes != 0x10101))
      in_.fail("a vertex must have one x, one y and at most one z");
    node_.dimension = axes == 0x101 ? 2 : 3;
    builder_.expect_nodes(in_, element.count, document_, storage_of(*type));
    for (std::size_t node = 0; node < element.count; ++node) builder_.node_numbers.add(static_cast<std::int64_t>(node));
  }

  [[nodiscard]] Storage storage_of(const PlyType& type) const {
    if (!type.floating) return in_.binary ? Storage::byte : Storage::whole_text;
    if (type.bytes == sizeof(float)) return in_.binary ? Storage::float32 : Storage::float_text;
    return in_.binary ? Storage::float64 : Storage::text;
  }

  void skip(const PlyProperty& property) {
    std::size_t count = 1;
    if (property.length != nullptr) count = in_.checked(property.length->integer(in_, "a list's length"), 1, "values");
    if (in_.binary) return void(in_.take(count * property.type->bytes, "an element"));
    for (; count > 0; --count) in_.real("a number");
  }

  PropertyReader skip_stale(const PlyProperty& property) {
    stale_.emplace_back(property.name);
    return [this, &property](std::size_t) { skip(property); };
  }

  PropertyReader tags_reader(const PlyProperty& property, std::vector<Tags>& all, Names& names) {
    all.push_back({names.unique(to_utf8(property.name)), {}});
    return [this, &property, &all, at = all.size() - 1](std::size_t) {
      all[at].values.push_back(property.type->integer(in_, "a whole number"));
    };
  }

  PropertyReader field_reader(std::vector<Field>& all, std::size_t at, std::size_t column, int component) {
    return [=, this, &all](std::size_t index) {
      all[at].values[index * all[at].components + component] = document_.read(in_, column, index, component);
    };
  }

  PropertyReader vertex_reader(const PlyProperty& property, std::size_t count) {
    if (const int axis = place_among(property, {"x", "y", "z"}); axis < 3) {
      return [this, axis](std::size_t node) {
        node_.at[axis] = builder_.read_coordinate(in_, static_cast<std::int64_t>(node));
      };
    }
    if (property.length != nullptr) return skip_stale(property);
    if (!property.type->floating && !is_color(property)) {
      return tags_reader(property, builder_.extras.node_tags, builder_.point_names());
    }
    std::vector<Field>& fields = builder_.extras.fields;
    const int axis = place_among(property, {"nx", "ny", "nz"});
    if (axis < 3 && std::exchange(has_normal_[axis], true)) return skip_stale(property);
    if (axis == 3 || !normals_) {
      fields.push_back(
          {builder_.point_names().unique(axis < 3 ? "Normals" : to_utf8(property.name)), axis < 3 ? 3 : 1, {}});
      fields.back().values.resize(count * fields.back().components);
      if (axis < 3) normals_ = fields.size() - 1;
    }
    const std::size_t at = axis < 3 ? normals_.value_or(0) : fields.size() - 1;
    return field_reader(fields, at, document_.add_column({fields[at].name, storage_of(*property.type), in_.swapped}),
                        axis % 3);
  }

  void vertices(const PlyElement& element) {
    std::vector<PropertyReader> readers;
    for (const PlyProperty& property : element.properties) readers.push_back(vertex_reader(property, element.count));
    for (std::size_t node = 0; node < element.count; ++node) {
      for (const PropertyReader& reader : readers) reader(node);
      builder_.add_point(node_);
    }
  }

  void polygon(const PlyProperty& property, std::size_t index) {
    const auto id = static_cast<std::int64_t>(index);
    const std::int64_t size = property.length->integer(in_, "the number of a face's vertices");
    if (const std::string why = check_sides(id, size); !why.empty()) in_.fail(why);
    const CellRecord record{.position = in_.position(), .width = in_.binary ? property.type->bytes : std::uint8_t{0}};
    nodes_.resize(size);
    for (std::int32_t& node : nodes_) node = builder_.node(in_, property.type->integer(in_, "a vertex's number"));
    builder_.add_cell(id, nodes_, 0, record);
  }

  PropertyReader face_reader(const PlyProperty& property, std::size_t count) {
    if (property.length != nullptr && !property.type->floating &&
        place_among(property, {"vertex_indices", "vertex_index"}) < 2 && !std::exchange(has_faces_, true)) {
      return [this, &property](std::size_t index) { polygon(property, index); };
    }
    if (property.length != nullptr || place_among(property, {"nx", "ny", "nz"}) < 3) {
      corner_data_ = property.name;
      return skip_stale(property);
    }
    if (!property.type->floating) return tags_reader(property, face_tags_, face_names_);
    const std::size_t column = builder_.add_cell_field(document_, face_names_.unique(to_utf8(property.name)), 1,
                                                       storage_of(*property.type), in_.swapped);
    std::vector<Field>& fields = builder_.extras.cell_fields;
    fields.back().values.resize(count);
    return field_reader(fields, fields.size() - 1, column, 0);
  }

  void faces(const PlyElement& element) {
    if (has_faces_) in_.fail("there is a second list of faces");
    std::vector<PropertyReader> readers;
    for (const PlyProperty& property : element.properties) readers.push_back(face_reader(property, element.count));
    if (!has_faces_) in_.fail("a face must have a list of whole numbers called vertex_indices");
    builder_.expect_cells(in_, element.count);
    for (std::size_t face = 0; face < element.count; ++face) {
      for (const PropertyReader& reader : readers) reader(face);
    }
  }

  void edges_or_others(const PlyElement& element) {
    const auto is_end = [&](const PlyProperty& property) {
      return same(element.name, "edge") && place_among(property, {"vertex1", "vertex2"}) < 2 &&
             property.length == nullptr && !property.type->floating;
    };
    const bool edges = std::ranges::count_if(element.properties, is_end) == 2;
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      for (const PlyProperty& property : element.properties) {
        if (edges && is_end(property)) {
          edges_.push_back(builder_.node(in_, property.type->integer(in_, "a vertex's number")));
        } else {
          skip(property);
        }
      }
    }
  }

  void finish() {
    Extras& extras = builder_.extras;
    for (std::size_t at = 0; at < edges_.size(); at += 2) {
      builder_.add_cell(static_cast<std::int64_t>(at / 2), NodeSpan(edges_).subspan(at, 2), 0, {});
    }
    extras.cell_tags = std::move(face_tags_);
    for (Tags& tags : extras.cell_tags) tags.values.resize(builder_.element_count());
    for (Field& field : extras.cell_fields) {
      field.values.resize(builder_.element_count(), std::numeric_limits<double>::quiet_NaN());
    }
    builder_.hide_collapsed();
    if (!corner_data_.empty()) keep_cells(builder_.mesh, extras.elements, every_cell, quote(corner_data_));
    if (stale_.empty()) return;
    warn(builder_.mesh, Code::not_resampled,
         "these properties are kept as they are, and VTK output lacks them: " + quote_all(stale_));
  }

  Builder& builder_;
  Document& document_;
  Scanner in_;
  bool has_vertices_ = false;
  bool has_faces_ = false;
  bool has_normal_[3] = {};
  Node node_;                           ///< the one being read
  std::vector<std::int32_t> nodes_;     ///< of the face being read
  std::optional<std::size_t> normals_;  ///< among the fields
  std::vector<Tags> face_tags_;
  Names face_names_;
  std::vector<std::int32_t> edges_;  ///< they become elements after the faces
  std::vector<std::string> stale_;
  std::string_view corner_data_;  ///< a property of faces that a flip would falsify
};

}  // namespace

void read_ply(Builder& builder) { PlyReader(builder).run(); }

}  // namespace planish::io
