// UGRID, and the net files that D-Flow FM wrote before it.
#include <ostream>

#include "io/foreign.hpp"
#include "io/formats.hpp"
#include "io/netcdf/ugrid_derived.hpp"
#include "io/netcdf/ugrid_fields.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

/// A Document's rewriter.
struct UgridValues {
  VariablePair coordinates;
  bool degrees = false;
  std::optional<OtherCoordinates> others;
  UgridFields fields;
  UgridDerived derived;

  [[nodiscard]] Systems systems(const std::vector<double>& points) const {
    Systems all{{plane_points(points), degrees}};
    if (others) all.push_back(others->places);
    return all;
  }

  void operator()(const InputFile& file, const Revision& revision, std::ostream& out) const {
    const Mesh& mesh = revision.mesh;
    if (!revision.cells.empty()) file.fail("edges were flipped, and a UGRID file keeps its cells; write a .vtu file");
    const bool moved = mesh.points != mesh.source->points || (others && others->have_changed(mesh));
    if (!moved && !fields.have_changed(mesh)) {
      out << file.bytes;
      return;
    }
    NetcdfDataset data(file);
    if (moved) {
      Systems now = systems(mesh.points);
      put_points(data, coordinates, now[0].points);
      if (others) {
        now[1] = others->now(mesh);
        put_points(data, others->variables, now[1].points);
      }
      derived.write(systems(mesh.source->points), now, data);
    }
    fields.write(mesh, data);
    data.save(out);
  }
};

/// The types of links in D-Flow FM. Those from 3 on join a 1D network to the cells.
constexpr std::int64_t closed_link = 0;
constexpr std::int64_t link_in_1d = 1;
constexpr std::int64_t link_in_2d = 2;
constexpr std::int64_t last_link_type = 7;

class UgridReader {
 public:
  UgridReader(Builder& builder, const NetcdfDataset& data, UgridTopology topology)
      : builder_(builder), data_(data), topology_(std::move(topology)) {}

  void run() {
    read_coordinates();
    read_cells();
    read_variables();
    builder_.mesh.orthogonal = true;
    builder_.document().rewriter = std::move(values_);
  }

 private:
  void read_coordinates() {
    const VariablePair& names = values_.coordinates = topology_.coordinates;
    builder_.set_dimension(2);
    for (const int axis : {0, 1}) {
      const NetcdfVariable& variable = data_.at(names[axis]);
      if (variable.is_packed()) data_.fail(variable.name, "it is packed, and so could not hold the new coordinates");
      const std::vector<double> values = data_.reals(variable.name, topology_.nodes.length);
      if (const auto gap = std::ranges::find(values, variable.default_fill); gap != values.end()) {
        data_.fail(variable.name, cat("node ", gap - values.begin() + 1, " has no coordinate"));
      }
      NodeVariable{variable.name, {{axis}}}.load(data_, values, builder_);
    }
    for (std::size_t i = 1; i <= topology_.nodes.length; ++i) builder_.node_numbers.add(static_cast<std::int64_t>(i));
    values_.degrees = is_longitude(data_.at(names[0])) && is_latitude(data_.at(names[1])) &&
                      Places{plane_points(builder_.mesh.points)}.fit_the_globe();
    builder_.mesh.lonlat = values_.degrees;
  }

  /// Of each edge. Newer results say only which edges are closed, such as thin dams.
  std::vector<std::int64_t> link_types() {
    const std::size_t count = topology_.edges.lists.size();
    std::vector<std::int64_t> types(count, link_in_2d);
    for (const NetcdfVariable& each : data_.header().variables) {
      const bool old = each.name == "NetLinkType";
      if (!old && !each.text("flag_meanings").starts_with("internal_closed")) continue;
      if (count == 0 || each.dimensions != std::vector{NetcdfDimension{topology_.edges.dimension, count}}) continue;
      types_variable_ = each.name;
      const std::vector<double> values = data_.numbers(each.name);
      // Some programs leave them all at 0.
      if (std::ranges::none_of(values, std::identity())) break;
      for (std::size_t i = 0; i < count; ++i) {
        if (values[i] >= 0 && values[i] <= (old ? last_link_type : closed_link))
          types[i] = static_cast<std::int64_t>(values[i]);
      }
      break;
    }
    return types;
  }

  [[nodiscard]] NodeLists find_faces(const std::vector<std::int64_t>& types) const {
    NodeLists sides;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i] == link_in_2d || types[i] == closed_link) sides.add(topology_.edges.lists[i]);
    }
    NodeLists faces = faces_from_edges(sides, values_.systems(builder_.mesh.points)[0]);
    if (faces.size() == 0) data_.fail(topology_.edges.variable, "its 2D edges enclose no cell of 3 to 6 sides");
    return faces;
  }

  void read_cells() {
    const std::vector<std::int64_t> types = link_types();
    const NodeLists found = topology_.faces.variable.empty() ? find_faces(types) : NodeLists();
    const NodeLists& faces = topology_.faces.variable.empty() ? found : topology_.faces.lists;
    builder_.name_tags({"region"});
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const auto id = static_cast<std::int64_t>(i) + 1;
      if (const std::string why = check_sides(id, std::ssize(faces[i])); !why.empty())
        data_.fail(topology_.faces.variable, why);
      builder_.add_cell(id, faces[i], 0, {});
    }
    if (!types.empty()) add_lines(types, count_sides(faces));
    for (const NodeLists& lines : topology_.lines) {
      for (std::size_t i = 0; i < lines.size(); ++i) builder_.add_string(lines[i], link_in_1d);
    }
    builder_.hide_collapsed();
    keep_cells(builder_.mesh, builder_.extras.elements, every_cell, "UGRID's tables of faces and edges");
  }

  /// An edge that is more than a side of cells, or less, keeps its nodes.
  void add_lines(const std::vector<std::int64_t>& types, const SideCounts& sides) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      const NodeSpan ends = topology_.edges.lists[i];
      if (!ends.empty() && (types[i] != link_in_2d || sides(ends[0], ends[1]) == 0))
        builder_.add_string(ends, types[i]);
    }
  }

  void read_variables() {
    Mesh& mesh = builder_.mesh;
    if (!topology_.other_meshes.empty()) {
      warn(mesh, Code::cells_left_out,
           "only the first 2D mesh is smoothed, and not " + quote_all(topology_.other_meshes));
    }
    std::vector<std::string> taken(topology_.coordinates.begin(), topology_.coordinates.end());
    values_.others = OtherCoordinates::read(data_, topology_, builder_);
    if (values_.others) taken.insert(taken.end(), values_.others->variables.begin(), values_.others->variables.end());
    std::vector<std::string> stale = values_.fields.read(data_, topology_, taken, builder_);
    for (std::string& name : values_.derived.read(data_, std::move(topology_), values_.systems(mesh.points))) {
      if (name != types_variable_) stale.push_back(std::move(name));
    }
    for (const std::string& group : data_.header().groups) stale.push_back(group + '/');
    if (!stale.empty())
      warn(mesh, Code::not_resampled, "these are kept as they are, and not resampled: " + quote_all(stale));
  }

  Builder& builder_;
  const NetcdfDataset& data_;
  UgridTopology topology_;
  UgridValues values_;
  std::string types_variable_;
};

}  // namespace

void read_ugrid(Builder& builder) {
  const InputFile& file = builder.document().file;
  std::optional<NetcdfDataset> data;
  try {
    data.emplace(file, builder.reading);
  } catch (const FileError&) {
    // What the library cannot open may be sound, and of another format that is built on HDF5.
    if (!mentions_ugrid(file.bytes) && !is_extension_of(Format::ugrid, extension_of(file.path))) refuse_foreign(file);
    throw;
  }
  if (std::optional<UgridTopology> topology = read_topology(*data)) {
    return UgridReader(builder, *data, std::move(*topology)).run();
  }
  refuse_foreign(file);
}

}  // namespace planish::io
