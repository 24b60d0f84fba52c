// The elements of a VTK XML file: https://docs.vtk.org/en/latest/vtk_file_formats/vtkxml_file_format.html
#include <climits>
#include <cmath>
#include <set>

#include "io/vtk/screen.hpp"
#include "io/vtk/xml_arrays.hpp"
#include "io/xml.hpp"

namespace planish::io {
namespace {

constexpr std::string_view xml_dataset_names[] = {"UnstructuredGrid", "PolyData", "StructuredGrid", "RectilinearGrid",
                                                  "ImageData"};

bool is_array(pugi::xml_node node) { return same(node.name(), "DataArray") || same(node.name(), "Array"); }

constexpr const char* role_names[] = {"Scalars",
                                      "Vectors",
                                      "Normals",
                                      "TCoords",
                                      "Tensors",
                                      "GlobalIds",
                                      "PedigreeIds",
                                      "EdgeFlag",
                                      "Tangents",
                                      "RationalWeights",
                                      "HigherOrderDegrees",
                                      "ProcessIds"};

Roles roles_of(pugi::xml_node group) {
  Roles roles;
  for (const char* role : role_names) {
    if (const pugi::xml_attribute name = group.attribute(role)) roles[role] = xml_characters(name.value());
  }
  return roles;
}

/// An array lists the time steps that it is for, in order, unless it is for all.
int first_step(pugi::xml_node piece) {
  int first = INT_MAX;
  for (const pugi::xml_node group : piece) {
    for (const pugi::xml_node array : group) first = std::min(first, array.attribute("TimeStep").as_int(INT_MAX));
  }
  return first;
}

bool starts_after(pugi::xml_node array, int step) { return array.attribute("TimeStep").as_int(step) > step; }

bool has_later_steps(pugi::xml_node piece) {
  const int first = first_step(piece);
  const auto is_later = [=](pugi::xml_node node) { return is_array(node) && starts_after(node, first); };
  return std::any_of(piece.begin(), piece.end(),
                     [&](pugi::xml_node group) { return !group.find_child(is_later).empty(); });
}

/// Whether a later time step has other points or cells. A writer repeats the offset or the text of what has not
/// changed.
bool mesh_changes(pugi::xml_node piece) {
  std::map<std::string, std::string> first;
  for (const pugi::xml_node group : piece) {
    if (same(group.name(), "PointData") || same(group.name(), "CellData")) continue;
    for (const pugi::xml_node array : group) {
      if (array.attribute("TimeStep").empty()) continue;
      const std::string data = cat(array.attribute("offset").value(), trim(array.child_value()));
      if (first.try_emplace(cat(group.name(), array.attribute("Name").value()), data).first->second != data)
        return true;
    }
  }
  return false;
}

/// Copies the arrays of the points, the cells or the dataset.
void copy_arrays(XmlArrays& xml, pugi::xml_node parent, const char* element, std::optional<std::size_t> tuples,
                 int last_step, XmlOutput& out) {
  out.elements += cat('<', element, ">\n");
  Names names;
  for (const pugi::xml_node group : parent.children(element)) {
    for (const pugi::xml_node array : group) {
      if (!is_array(array) || starts_after(array, last_step)) continue;
      if (++out.named_arrays > max_vtk_arrays) xml.fail(array, too_many_arrays());
      xml.copy(array, names.unique(xml_characters(array.attribute("Name").value())), tuples, out);
    }
  }
  out.elements += cat("</", element, ">\n");
}

Screened screen_field_data(XmlArrays& xml, pugi::xml_node dataset) {
  XmlOutput out{"<ImageData WholeExtent=\"0 1 0 1 0 0\">\n", {}};
  copy_arrays(xml, dataset, "FieldData", std::nullopt, INT_MAX, out);
  out.elements += "<Piece Extent=\"0 1 0 1 0 0\"/>\n</ImageData>\n";
  return {Dataset::image, enclose("ImageData", out), std::move(out.parsed)};
}

/// Writes one piece as a file of its own.
class PieceScreen {
 public:
  PieceScreen(XmlArrays& xml, const InputFile& file, Dataset dataset, pugi::xml_node piece)
      : xml_(xml), file_(file), dataset_(dataset), piece_(piece) {}

  /// Nothing for an empty piece. The dataset's own arrays go with the first piece.
  std::optional<Screened> run(bool first) {
    const std::string sizes = dataset_ >= Dataset::structured ? extent() : counts();
    if (size_.points == 0 && size_.cells == 0) return std::nullopt;
    if (const std::string why = beyond_limits(size_.points, size_.cells); !why.empty()) xml_.fail(piece_, why);
    const std::string_view type = xml_dataset_names[static_cast<int>(dataset_)];
    out_.elements = cat('<', type, dataset_ >= Dataset::structured ? " Whole" + sizes : "", placement(), ">\n");
    if (first) copy_arrays(xml_, piece_.parent(), "FieldData", std::nullopt, INT_MAX, out_);
    out_.elements += cat("<Piece ", sizes, ">\n");
    const int last_step = mesh_changes(piece_) ? first_step(piece_) : INT_MAX;  // before copying drops line breaks
    geometry();
    if (dataset_ == Dataset::unstructured) cells("Cells", size_.cells);
    for (const char* kind : poly_kinds) {
      if (dataset_ == Dataset::polydata) cells(kind, xml_.count(piece_, cat("NumberOf", kind).c_str()));
    }
    copy_arrays(xml_, piece_, "PointData", size_.points, last_step, out_);
    copy_arrays(xml_, piece_, "CellData", size_.cells, last_step, out_);
    out_.elements += cat("</Piece>\n</", type, ">\n");
    return Screened{.dataset = dataset_,
                    .bytes = enclose(type, out_),
                    .parsed = std::move(out_.parsed),
                    .point_roles = roles_of(piece_.child("PointData")),
                    .cell_roles = roles_of(piece_.child("CellData"))};
  }

 private:
  static constexpr const char* poly_kinds[] = {"Verts", "Lines", "Strips", "Polys"};

  std::string counts() {
    std::string attributes;
    const auto take = [&](const char* things) {
      const std::string name = cat("NumberOf", things);
      const std::size_t count = xml_.count(piece_, name.c_str());
      attributes += cat(name, "=\"", count, "\" ");
      return count;
    };
    size_ = {take("Points"), dataset_ == Dataset::unstructured ? take("Cells") : 0};
    for (const char* kind : poly_kinds) size_.cells += dataset_ == Dataset::polydata ? take(kind) : 0;
    if (size_.points == 0) geometry_is_empty();
    return attributes;
  }

  void geometry_is_empty() {
    XmlOutput unused;
    if (const pugi::xml_node array = piece_.child("Points").find_child(is_array)) xml_.copy(array, "", 0, unused);
    if (size_.cells != 0) xml_.fail(piece_, "the piece has cells but no points");
  }

  std::string extent() {
    const std::vector<double> bounds = xml_.numbers(piece_, "Extent", 6);
    std::string attribute = "Extent=\"";
    for (const double bound : bounds) {
      if (std::abs(bound) > max_nodes || bound != std::floor(bound))
        xml_.fail(piece_, cat("Extent cannot hold ", bound));
      attribute += cat(static_cast<int>(bound), ' ');
    }
    for (int axis = 0; axis < 3; ++axis) {
      shape_[axis] = static_cast<std::int64_t>(bounds[2 * axis + 1] - bounds[2 * axis]) + 1;
    }
    size_ = std::count(shape_, shape_ + 3, 0) != 0 ? GridSize{0, 0} : grid_size(shape_, file_);
    return attribute + '"';
  }

  /// Where an image lies.
  [[nodiscard]] std::string placement() const {
    std::string attributes;
    for (const auto& [name, count] : {std::pair{"Origin", 3}, {"Spacing", 3}, {"Direction", 9}}) {
      if (dataset_ != Dataset::image || piece_.parent().attribute(name).empty()) continue;
      attributes += cat(' ', name, "=\"");
      for (const double value : xml_.numbers(piece_.parent(), name, count)) attributes += cat(value, ' ');
      attributes += '"';
    }
    return attributes;
  }

  /// Copies an array of the mesh itself.
  std::size_t part(pugi::xml_node array, const char* name, std::size_t components, std::optional<std::size_t> tuples,
                   XmlOutput& out, const std::string& attributes = {}) {
    if (!array) xml_.fail(piece_, cat("the piece has no ", name, " array"));
    const ValueType* type = xml_type(array.attribute("type").value());
    if (type == nullptr || type->bits == 1 || xml_.count(array, "NumberOfComponents", 1) != components) {
      xml_.fail(array, cat("the ", name, " array must be numbers with NumberOfComponents=\"", components, '"'));
    }
    return xml_.copy(array, name, tuples, out, attributes);
  }

  void geometry() {
    if (dataset_ <= Dataset::structured) {
      out_.elements += "<Points>\n";
      part(piece_.child("Points").find_child(is_array), "Points", 3, size_.points, out_);
      out_.elements += "</Points>\n";
    } else if (dataset_ == Dataset::rectilinear) {
      out_.elements += "<Coordinates>\n";
      pugi::xml_node array = piece_.child("Coordinates").child("DataArray");
      for (const std::int64_t count : shape_) {
        part(array, "Coordinates", 1, count, out_);
        array = array.next_sibling("DataArray");
      }
      out_.elements += "</Coordinates>\n";
    }
  }

  void cells(const char* element, std::size_t count) {
    const auto named = [&](const char* name) {
      const pugi::xml_node array = piece_.child(element).find_child(
          [&](pugi::xml_node node) { return is_array(node) && same(node.attribute("Name").value(), name); });
      if (begins(array.attribute("type").value(), "Float")) xml_.fail(array, cat(name, " must be whole numbers"));
      return array;
    };
    if (count == 0) {
      XmlOutput unused;
      if (const pugi::xml_node offsets = named("offsets")) part(offsets, "offsets", 1, 0, unused);
      if (dataset_ == Dataset::unstructured) out_.elements += "<Cells/>\n";
      return;
    }
    out_.elements += cat('<', element, ">\n");
    const std::size_t length = part(named("connectivity"), "connectivity", 1, std::nullopt, out_);
    part(named("offsets"), "offsets", 1, count, out_, cat(' ', connectivity_length, "=\"", length, '"'));
    if (dataset_ == Dataset::unstructured) part(named("types"), "types", 1, count, out_);
    out_.elements += cat("</", element, ">\n");
  }

  XmlArrays& xml_;
  const InputFile& file_;
  Dataset dataset_;
  pugi::xml_node piece_;
  GridSize size_;
  std::int64_t shape_[3] = {};
  XmlOutput out_;
};

}  // namespace

XmlContents screen_xml(XmlArrays& xml, const InputFile& file) {
  const std::string type = xml.root().attribute("type").value();
  const auto* known = std::find_if(std::begin(xml_dataset_names), std::end(xml_dataset_names),
                                   [&](std::string_view name) { return type == name || type == cat('P', name); });
  if (known == std::end(xml_dataset_names)) {
    xml.fail(xml.root(), cat("a VTK file of type ", quote(type), " is not one mesh; give a .vtu, .vtp or .pvtu file"));
  }
  XmlContents contents;
  std::set<std::filesystem::path> seen;
  const pugi::xml_node dataset = xml.root().child(type.c_str());
  if (type != *known && !dataset.child("FieldData").empty()) contents.field_data = screen_field_data(xml, dataset);
  for (const pugi::xml_node piece : dataset.children("Piece")) {
    if (has_later_steps(piece)) {
      contents.dropped = mesh_changes(piece)
                             ? "the file has several time steps, each with its own mesh; the output has only the first"
                             : "the file has several time steps; the output has no times, and their arrays get numbers "
                               "after their names";
    }
    if (type != *known) {
      if (piece.attribute("Source").empty()) xml.fail(piece, "the piece has no Source");
      const std::filesystem::path& source = contents.references.emplace_back(piece.attribute("Source").value());
      if (!seen.insert((file.path.parent_path() / source).lexically_normal()).second)
        file.fail(quote(source.string()) + " is listed twice");
    } else if (auto screened = PieceScreen(xml, file, static_cast<Dataset>(known - xml_dataset_names), piece)
                                   .run(contents.pieces.empty())) {
      contents.pieces.push_back(std::move(*screened));
    }
  }
  return contents;
}

}  // namespace planish::io
