#include "io/vtk/piece_list.hpp"

#include <sstream>

#include "io/formats.hpp"
#include "io/vtk/grid.hpp"
#include "io/vtk/vtk.hpp"
#include "io/vtk/xml_arrays.hpp"
#include "io/xml.hpp"

namespace planish::io {
namespace {

constexpr const char* list_type = "PUnstructuredGrid";
constexpr const char* empty_piece = R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="0.1">
  <UnstructuredGrid>
    <Piece NumberOfPoints="0" NumberOfCells="0">
      <Points><DataArray type="Float64" Name="Points" NumberOfComponents="3" format="ascii"/></Points>
      <Cells>
        <DataArray type="Int64" Name="connectivity" format="ascii"/>
        <DataArray type="Int64" Name="offsets" format="ascii"/>
        <DataArray type="UInt8" Name="types" format="ascii"/>
      </Cells>
    </Piece>
  </UnstructuredGrid>
</VTKFile>
)";

std::string type_name_of(vtkAbstractArray& array) {
  auto* numbers = vtkDataArray::SafeDownCast(&array);
  const int type = array.GetDataType();
  if (numbers == nullptr || type == VTK_BIT) return type == VTK_BIT ? "Bit" : "String";
  return cat(type == VTK_FLOAT || type == VTK_DOUBLE ? "Float"
             : numbers->GetDataTypeMin() < 0         ? "Int"
                                                     : "UInt",
             8 * array.GetDataTypeSize());
}

void declare(pugi::xml_node parent, vtkDataSetAttributes& arrays, Roles roles) {
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkAbstractArray& array = *arrays.GetAbstractArray(i);
    pugi::xml_node node = parent.append_child(array.IsA("vtkDataArray") != 0 ? "PDataArray" : "PArray");
    node.append_attribute("type") = type_name_of(array).c_str();
    if (array.GetDataType() == VTK_ID_TYPE) node.append_attribute("IdType") = 1;
    node.append_attribute("Name") = xml_characters(array.GetName()).c_str();
    node.append_attribute("NumberOfComponents") = array.GetNumberOfComponents();
    for (int k = 0; array.HasAComponentName() && k < array.GetNumberOfComponents(); ++k) {
      if (const char* name = array.GetComponentName(k))
        node.append_attribute(cat("ComponentName", k).c_str()) = xml_characters(name).c_str();
    }
    if (const std::string role = role_of(arrays, i); !role.empty()) roles[role] = array.GetName();
  }
  for (const auto& [role, name] : roles) parent.append_attribute(role.c_str()) = xml_characters(name).c_str();
}

std::string text_of(const pugi::xml_document& document, unsigned flags) {
  std::ostringstream text;
  document.save(text, "  ", pugi::format_indent | flags);
  return std::move(text).str();
}

}  // namespace

PieceList::PieceList(const std::filesystem::path& path) {
  const ReadOptions options{.threads = 1};
  Reading reading(options);
  file_ = load_file(path, reading);
  const std::string wanted =
      "give a .pvtu file, which lists the pieces; the command planish takes a mesh that is in one";
  if (recognise(file_) != Format::vtk_xml) file_.fail(wanted);
  XmlArrays xml(file_, reading);
  const pugi::xml_node list = xml.root().child(list_type);
  if (!list) file_.fail(wanted);
  sources_ = screen_xml(xml, file_).references;
  if (sources_.empty()) file_.fail("the file lists no pieces");
  names_.node_ids_name = list.child("PPointData").attribute("GlobalIds").value();
  names_.cell_ids_name = list.child("PCellData").attribute("GlobalIds").value();
}

Mesh PieceList::read_piece(std::size_t index, const ReadOptions& options, PieceNotes& notes) const {
  Reading reading(options);
  reading.piece = &(notes = names_);
  Mesh mesh =
      read_file(load_reference(file_.path.parent_path() / sources_[index], file_, reading), Format::vtk_xml, reading);
  if (mesh.node_count() == 0) return {};
  std::erase_if(mesh.fields, [&](const Field& field) { return field.name == notes.node_ids_name; });
  return mesh;
}

std::string PieceList::rewritten(const std::vector<std::filesystem::path>& sources, const std::string& arrays) const {
  const ReadOptions options{.threads = 1};
  Reading reading(options);
  const XmlArrays xml(file_, reading);
  pugi::xml_document document;
  pugi::xml_node root = document.append_copy(xml.root());
  pugi::xml_node list = root.child(list_type);
  const pugi::xml_node old_list = xml.root().child(list_type);
  for (const char* old : {"PPointData", "PCellData", "PPoints", "Piece"}) {
    while (list.remove_child(old)) {
    }
  }
  list.append_buffer(arrays.data(), arrays.size());
  // The list may give roles that its pieces do not.
  for (const char* kind : {"PPointData", "PCellData"}) {
    pugi::xml_node declared = list.child(kind);
    for (const pugi::xml_attribute role : old_list.child(kind).attributes()) {
      if (!declared.find_child_by_attribute("Name", role.value())) continue;
      declared.remove_attribute(role.name());
      declared.append_copy(role);
    }
  }
  for (const std::filesystem::path& source : sources)
    list.append_child("Piece").append_attribute("Source") = source.c_str();
  if (root.child("AppendedData").empty()) return text_of(document, 0);
  // The list's own field data may lie there.
  root.remove_child("AppendedData");
  const std::string text = text_of(document, 0);
  return text.substr(0, text.rfind("</VTKFile>")) + file_.bytes.substr(file_.bytes.find("<AppendedData"));
}

void write_piece(const Mesh& mesh, const WriteOptions& options, OutputFile& out) {
  mesh.source ? write_vtk(mesh, ".vtu", options, out) : out.write(empty_piece);
}

std::string declare_arrays(const Mesh& mesh, const WriteOptions& options) {
  const Grid grid = assemble_grid(mesh, options.extra_arrays);
  pugi::xml_document document;
  declare(document.append_child("PPointData"), *grid->GetPointData(), mesh.source->vtk->unknown_point_roles);
  declare(document.append_child("PCellData"), *grid->GetCellData(), mesh.source->vtk->unknown_cell_roles);
  document.append_child("PPoints").append_child("PDataArray").append_attribute("type") = "Float64";
  document.child("PPoints").first_child().append_attribute("NumberOfComponents") = 3;
  return text_of(document, pugi::format_no_declaration);
}

}  // namespace planish::io
