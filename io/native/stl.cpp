// STL, in text and in binary. Each facet has its own copy of its corners, so equal points are made one node, and the
// file's numbers are written as values of the cells.
#include <cmath>
#include <limits>

#include "io/formats.hpp"
#include "io/native/builder.hpp"

namespace planish::io {
namespace {

using Triple = std::array<double, 3>;

constexpr const char* facet_normals = "normal";
constexpr const char* facet_corners = "corners";

/// Numbers points as they first come. It probes a flat table, which is several times faster than std::unordered_map.
class PointMerger {
 public:
  explicit PointMerger(std::vector<double>& points) : points_(points) {}

  std::int32_t node_at(const Triple& point) {
    const auto count = static_cast<std::int32_t>(points_.size() / 3);
    if (2 * (count + std::size_t{1}) > table_.size()) {
      table_.assign(4 * table_.size() + 4, Numbering::absent);
      for (std::int32_t node = 0; node < count; ++node) slot_of(&points_[3 * static_cast<std::size_t>(node)]) = node;
    }
    std::int32_t& node = slot_of(point.data());
    if (node != Numbering::absent) return node;
    make_room(points_, 3);
    points_.insert(points_.end(), point.begin(), point.end());
    return node = count;
  }

 private:
  std::int32_t& slot_of(const double* point) {
    for (std::size_t at = std::hash<std::string_view>()({reinterpret_cast<const char*>(point), sizeof(Triple)});;
         ++at) {
      std::int32_t& node = table_[at % table_.size()];
      if (node == Numbering::absent || std::equal(point, point + 3, &points_[3 * static_cast<std::size_t>(node)]))
        return node;
    }
  }

  std::vector<double>& points_;
  std::vector<std::int32_t> table_;
};

class StlReader {
 public:
  explicit StlReader(Builder& builder)
      : builder_(builder), document_(builder.document()), in_(document_.file.bytes, document_.file.name()) {
    const std::string_view bytes = document_.file.bytes;
    in_.binary = is_binary_stl(bytes) || bytes.substr(0, 1024).find('\0') != std::string_view::npos;
    builder.expect_nodes(in_, 0, document_, in_.binary ? Storage::float32 : Storage::text);
    const auto add = [&](const char* name, Storage text) {
      return document_.add_column(
          {.field = name, .storage = in_.binary ? Storage::float32 : text, .of_cells = true, .skips_nan = true});
    };
    normals_ = add(facet_normals, Storage::float_text);
    corners_ = add(facet_corners, Storage::text);
  }

  void run() {
    in_.binary ? read_binary() : read_text();
    for (std::size_t node = 0; node < builder_.mesh.node_count(); ++node)
      builder_.node_numbers.add(static_cast<std::int64_t>(node));
    builder_.close_nodes(in_);
    builder_.hide_collapsed();
  }

 private:
  void read_binary() {
    in_.seek(0);
    in_.take(stl_title_bytes, "the header");
    const std::size_t count = in_.checked(in_.number<std::uint32_t>("the header"), stl_facet_bytes, "facets");
    builder_.expect_cells(in_, count);
    document_.expect(12 * count);
    std::vector<std::int64_t> attributes(count);
    for (std::int64_t& attribute : attributes) {
      facet(0);
      attribute = in_.number<std::uint16_t>("a facet");
    }
    if (in_.remaining() >= stl_facet_bytes && in_.rest().find_first_not_of('\0') != std::string_view::npos) {
      in_.fail(cat("there is data after the ", count, " facets (is the count too low?)"));
    }
    // Programs keep a colour or a surface's number there.
    if (std::ranges::any_of(attributes, std::identity())) {
      builder_.extras.cell_tags.push_back({"attribute", std::move(attributes)});
    }
  }

  void read_text() {
    builder_.name_tags({"region"});
    for (std::int64_t solid = 1; solid == 1 || in_.more(); ++solid) {
      in_.expect("solid");
      const std::string_view name = trim(in_.line());
      const std::size_t first = builder_.element_count();
      while (in_.accept("facet")) facet(solid);
      builder_.add_set(name, {{first, builder_.element_count()}});
      if (!in_.more()) {
        return warn(builder_.mesh, Code::maybe_truncated, "the last solid has no endsolid; the file may be cut short");
      }
      if (!in_.accept("endsolid") && !in_.accept("end")) in_.expected("facet or endsolid");
      in_.line();
    }
  }

  void keywords(std::initializer_list<std::string_view> words) {
    if (in_.binary) return;
    for (const std::string_view word : words) in_.expect(word);
  }

  void facet(std::int64_t solid) {
    const std::size_t facet = builder_.element_count();
    keywords({"normal"});
    for (int axis = 0; axis < 3; ++axis) {
      // That is how Windows spells the normal of a facet with no area.
      if (!in_.binary && in_.peek().find(".#") != std::string_view::npos) {
        in_.word();
      } else {
        document_.read(in_, normals_, facet, axis);
      }
    }
    keywords({"outer", "loop"});
    std::array<std::int32_t, 3> nodes{};
    for (int corner = 0; corner < 3; ++corner) {
      keywords({"vertex"});
      Triple point{};
      for (int axis = 0; axis < 3; ++axis) {
        const Placed number = document_.parse(in_, corners_);
        if (!std::isfinite(number.value)) in_.fail(cat("facet ", facet + 1, " has a coordinate that is not finite"));
        point[axis] = document_.note(number, corners_, facet, 3 * corner + axis) + 0.0;  // -0 becomes 0
      }
      nodes[corner] = merger_.node_at(point);
    }
    keywords({"endloop", "endfacet"});
    builder_.add_cell(static_cast<std::int64_t>(facet) + 1, nodes, solid, {});
  }

  Builder& builder_;
  Document& document_;
  Scanner in_;
  std::size_t normals_ = 0;
  std::size_t corners_ = 0;
  PointMerger merger_{builder_.mesh.points};
};

/// By the right-hand rule, and NaN if there is no area.
Triple unit_normal(std::span<const double> corners) {
  const auto side = [&](int corner, int axis) { return corners[3 * corner + axis % 3] - corners[axis % 3]; };
  Triple normal{};
  for (int k = 0; k < 3; ++k) normal[k] = side(1, k + 1) * side(2, k + 2) - side(1, k + 2) * side(2, k + 1);
  const double length = std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  for (double& x : normal) x = x / length + 0.0;
  return normal;
}

}  // namespace

void read_stl(Builder& builder) { StlReader(builder).run(); }

std::vector<Field> stl_facets(const Mesh& mesh) {
  const Source& source = *mesh.source;
  const std::size_t count = source.extras.elements.sizes.size();
  std::vector<Field> fields(2);
  fields[0] = {facet_normals, 3, std::vector(3 * count, std::numeric_limits<double>::quiet_NaN())};
  fields[1] = {facet_corners, 9, std::vector<double>(9 * count)};
  NodeSpan old_faces = source.connectivity;
  source.extras.elements.for_each(mesh, [&](std::size_t facet, NodeSpan nodes) {
    const std::span<double> corners = std::span(fields[1].values).subspan(9 * facet, 9);
    for (std::size_t k = 0; k < 9; ++k) corners[k] = mesh.points[3 * nodes[k / 3] + k % 3];
    if (!source.extras.elements.is_face(facet)) return;
    bool changed = false;
    for (std::size_t k = 0; k < 9; ++k) changed |= corners[k] != source.points[3 * old_faces[k / 3] + k % 3];
    old_faces = old_faces.subspan(3);
    if (changed) std::ranges::copy(unit_normal(corners), &fields[0].values[3 * facet]);
  });
  return fields;
}

}  // namespace planish::io
