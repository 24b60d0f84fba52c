// Runs VTK's readers on screened files.
#include <vtkCharArray.h>
#include <vtkImageData.h>
#include <vtkPolyDataReader.h>
#include <vtkRectilinearGridReader.h>
#include <vtkStructuredGridReader.h>
#include <vtkStructuredPointsReader.h>
#include <vtkUnstructuredGridReader.h>

#include <numeric>

#include "io/selection.hpp"
#include "io/text.hpp"
#include "io/vtk/grid.hpp"
#include "io/vtk/support.hpp"
#include "io/vtk/vtk.hpp"
#include "io/vtk/xml_arrays.hpp"
#include "io/vtk/xml_reader.hpp"

namespace planish::io {
namespace {

template <class Reader>
vtkSmartPointer<vtkDataReader> legacy_reader() {
  return vtkSmartPointer<Reader>::New();
}

/// In the order of Dataset.
constexpr decltype(&legacy_reader<vtkPolyDataReader>) legacy_readers[] = {
    legacy_reader<vtkUnstructuredGridReader>, legacy_reader<vtkPolyDataReader>, legacy_reader<vtkStructuredGridReader>,
    legacy_reader<vtkRectilinearGridReader>, legacy_reader<vtkStructuredPointsReader>};

/// Gives arrays their roles, and returns those that this VTK does not know.
Roles assign_roles(vtkDataSetAttributes& arrays, Roles roles) {
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
    const auto entry = roles.extract(vtkDataSetAttributes::GetAttributeTypeAsString(role));
    if (entry && arrays.HasArray(entry.mapped().c_str()) != 0) arrays.SetActiveAttribute(entry.mapped().c_str(), role);
  }
  std::erase_if(roles, [&](const auto& entry) { return arrays.HasArray(entry.second.c_str()) == 0; });
  return roles;
}

void place_image(vtkImageData& image, Screened& screened) {
  if (screened.extent) image.SetExtent(screened.extent->data());
  if (screened.direction) image.SetDirectionMatrix(screened.direction->data());
}

/// Gathers the pieces of a file into one grid.
class Gatherer {
 public:
  Gatherer(Reading& reading, Mesh& mesh) : reading_(reading), mesh_(mesh) {}

  VtkData data;
  std::size_t pieces = 0;
  vtkNew<vtkFieldData> field_data;  ///< of a parallel file and of all pieces

  void legacy(InputFile& file) {
    Screened screened = screen_legacy(file, reading_.threads);
    std::string().swap(file.bytes);
    reading_.spend(screened.bytes.size(), file.name());
    if (screened.open_ended) warn(mesh_, Code::maybe_truncated, open_ended);
    vtkNew<vtkCharArray> bytes;
    bytes->SetArray(screened.bytes.data(), static_cast<vtkIdType>(screened.bytes.size()), 1);
    const auto reader = legacy_readers[static_cast<int>(screened.dataset)]();
    reader->ReadFromInputStringOn();
    reader->SetInputArray(bytes);
    const LocaleGuard guard;
    add_piece(*reader, screened, file);
    data.title = reader->GetHeader() != nullptr ? reader->GetHeader() : "";
  }

  /// Returns whether the file only lists its pieces.
  bool xml(const InputFile& file, bool may_refer) {
    XmlArrays arrays(file, reading_);
    XmlContents contents = screen_xml(arrays, file);
    if (!contents.dropped.empty()) warn(mesh_, Code::data_dropped, contents.dropped);
    if (contents.field_data) {
      merge_field_data(*field_data, *run(*make_xml_reader(*contents.field_data, *messages_), file)->GetFieldData(),
                       mesh_);
    }
    for (Screened& piece : contents.pieces) add_piece(*make_xml_reader(piece, *messages_), piece, file);
    if (!may_refer && !contents.references.empty()) file.fail("a piece cannot itself be a parallel file");
    for (const std::filesystem::path& reference : contents.references) {
      const std::filesystem::path path = file.path.parent_path() / reference;
      const InputFile piece = load_reference(path, file, reading_);
      file.blame([&] { xml(piece, false); });
    }
    return !contents.references.empty();
  }

 private:
  vtkSmartPointer<vtkDataSet> run(vtkAlgorithm& reader, const InputFile& file) {
    messages_->watch_algorithm(&reader);
    reader.UpdateDataObject();
    auto* output = vtkDataSet::SafeDownCast(reader.GetOutputDataObject(0));
    harmless_->watch(output->GetPointData());
    harmless_->watch(output->GetCellData());
    reader.Update();
    if (messages_->thrown) std::rethrow_exception(messages_->thrown);
    if (!messages_->first.empty()) file.fail(messages_->first);
    if (output->GetNumberOfPoints() == 0) file.fail("VTK found no points in the file");
    return output;
  }

  void add_piece(vtkAlgorithm& reader, Screened& screened, const InputFile& file) {
    const Dataset dataset = screened.dataset;
    const vtkSmartPointer<vtkDataSet> output = run(reader, file);
    if (auto* image = vtkImageData::SafeDownCast(output)) place_image(*image, screened);
    if (pieces == 0) {
      data.unknown_point_roles = assign_roles(*output->GetPointData(), screened.point_roles);
      data.unknown_cell_roles = assign_roles(*output->GetCellData(), screened.cell_roles);
    }
    merge_field_data(*field_data, *output->GetFieldData(), mesh_);
    // A structured grid's cells, and some grids' points, are not in the file.
    if (dataset >= Dataset::structured) reading_.spend(64 * output->GetNumberOfPoints(), file.name());
    const Grid grid = to_grid(*output, file, mesh_);
    if (pieces++ == 0) {
      data.grid = grid;
      data.polydata = dataset == Dataset::polydata;
    } else {
      append_piece(*data.grid, *grid, file);
    }
  }

  Reading& reading_;
  Mesh& mesh_;
  vtkNew<Messages> messages_;
  /// An array that does not suit its role, such as "vectors" of two components, is still read.
  vtkNew<Messages> harmless_;
};

/// Pieces are not merged, so a point that two of them share stays one point only if it does not move.
void pin_shared_points(Mesh& mesh) {
  std::vector<std::uint32_t> order(mesh.node_count());
  std::iota(order.begin(), order.end(), 0);
  const auto at = [&](std::size_t node) {
    return std::tie(mesh.points[3 * node], mesh.points[3 * node + 1], mesh.points[3 * node + 2]);
  };
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return at(a) < at(b); });
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (at(order[i - 1]) != at(order[i])) continue;
    pin(mesh, order[i - 1]);
    pin(mesh, order[i]);
  }
}

}  // namespace

Mesh read_vtk(InputFile file, Reading& reading, Source& source) {
  Mesh mesh;
  Gatherer gatherer(reading, mesh);
  if (source.format == Format::vtk_legacy) {
    gatherer.legacy(file);
    source.extension = ".vtk";
  } else {
    const bool parallel = gatherer.xml(file, reading.piece == nullptr);
    std::string().swap(file.bytes);
    if (gatherer.pieces == 0 && reading.piece != nullptr) return mesh;
    if (gatherer.pieces == 0) file.fail("the file has no points and no cells");
    gatherer.data.polydata &= !parallel && in_polydata_order(flat_cells(*gatherer.data.grid).types);
    source.extension = gatherer.data.polydata ? ".vtp" : ".vtu";
  }
  gatherer.data.grid->SetFieldData(gatherer.field_data);
  extract_mesh(gatherer.data, file, reading, mesh);
  vtkPointData& arrays = *gatherer.data.grid->GetPointData();
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) source.point_names.unique(arrays.GetArrayName(i));
  if (gatherer.pieces > 1 && reading.piece == nullptr) pin_shared_points(mesh);
  source.vtk = std::make_shared<VtkData>(std::move(gatherer.data));
  return mesh;
}

}  // namespace planish::io
