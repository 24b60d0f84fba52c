// Runs VTK's writers.
#include <vtkIdTypeArray.h>
#include <vtkInformation.h>
#include <vtkPolyData.h>
#include <vtkPolyDataWriter.h>
#include <vtkUnstructuredGridWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <sstream>
#include <utility>

#include "io/text.hpp"
#include "io/vtk/grid.hpp"
#include "io/vtk/payload.hpp"
#include "io/vtk/support.hpp"
#include "io/vtk/values.hpp"
#include "io/vtk/vtk.hpp"
#include "io/xml.hpp"

namespace planish::io {
namespace {

// VTK's writers report some failures as success and delete their target after others, so they only ever get a stream.

template <class Base>
struct XmlWriter : Base {
  XmlWriter(std::ostream& stream, Threads& cores, Messages& faults) : threads(cores), messages(faults) {
    this->InitializeObjectBase();
    this->Stream = &stream;
  }
  /// The writer would claim 2.2 for a mesh with ghosts, which nothing in the file needs, and meshio refuses.
  int GetDataSetMajorVersion() override { return this->HeaderType == Base::UInt64 ? 1 : 0; }
  int GetDataSetMinorVersion() override { return 1 - GetDataSetMajorVersion(); }
  /// The writer would take one thread, and a pass more for each array's range.
  void WriteArrayInline(vtkAbstractArray* array, vtkIndent indent, const char* name, int with_length) override {
    if (array->IsNumeric() == 0 || array->GetDataType() == VTK_BIT) {
      return Base::WriteArrayInline(array, indent, name, with_length);
    }
    const ValueType& type = *xml_type(this->GetWordTypeName(array->GetDataType()));
    const auto count = static_cast<std::size_t>(array->GetNumberOfValues());
    const std::string_view bytes(static_cast<const char*>(array->GetVoidPointer(0)), type.bytes(count));
    std::ostream& out = *this->Stream;
    this->WriteArrayHeader(array, indent, name, with_length, 0);
    out << ">\n";
    try {
      if (this->DataMode == Base::Binary) {
        pack_payload(bytes, threads, out);
        out << '\n';
      } else {
        print_values(type, bytes, false, count, 6, threads, [&](std::string_view text) { out << text; });
      }
    } catch (...) {
      messages.thrown = std::current_exception();
    }
    this->WriteArrayFooter(out, indent, array, 0);
  }
  /// The range that the writer has just cached would follow the values, spelled as the global locale likes.
  void WriteInlineData(vtkAbstractArray* array, vtkIndent indent) override {
    array->GetInformation()->Clear();
    Base::WriteInlineData(array, indent);
  }
  Threads& threads;
  Messages& messages;
};

template <class Base>
struct LegacyWriter : Base {
  explicit LegacyWriter(std::streambuf* target) : buffer(target) { this->InitializeObjectBase(); }
  std::ostream* OpenVTKFile() override {
    auto* stream = new std::ostream(buffer);  // the writer deletes it
    stream->imbue(std::locale::classic());
    return stream;
  }
  std::streambuf* buffer;
};

/// Passes markup on, and adds the roles that the writer does not know to the tags that it opens.
class RoleAdder : public std::streambuf {
 public:
  RoleAdder(std::streambuf& target, const VtkData& source) : target_(target) {
    for (const auto& [tag, roles] :
         {std::pair{"<PointData", &source.unknown_point_roles}, {"<CellData", &source.unknown_cell_roles}}) {
      for (const auto& [role, name] : *roles) additions_[tag] += cat(' ', role, "=\"", xml_escape(name), '"');
    }
  }

 private:
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    const std::streamsize written = target_.sputn(text, count);
    const auto addition = additions_.extract(std::string_view(text, count));
    if (!addition) return written;
    const std::string& more = addition.mapped();
    return target_.sputn(more.data(), std::ssize(more)) == std::ssize(more) ? written : 0;
  }
  int_type overflow(int_type c) override {
    return c == traits_type::eof() ? 0 : target_.sputc(traits_type::to_char_type(c));
  }
  pos_type seekoff(off_type by, std::ios::seekdir from, std::ios::openmode mode) override {
    return target_.pubseekoff(by, from, mode);
  }
  pos_type seekpos(pos_type to, std::ios::openmode mode) override { return target_.pubseekpos(to, mode); }
  int sync() override { return target_.pubsync(); }

  std::streambuf& target_;
  std::map<std::string_view, std::string> additions_;
};

vtkSmartPointer<vtkDataSet> to_polydata(vtkUnstructuredGrid& grid) {
  vtkNew<vtkCellArray> lists[4];
  const FlatCells cells = flat_cells(grid);
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const auto nodes = cells.nodes(cell);
    vtkCellArray& list = *lists[static_cast<int>(family_of(cells.types[cell]))];
    list.InsertNextCell(static_cast<int>(nodes.size()));
    for (const vtkTypeInt64 node : nodes) list.InsertCellPoint(node);
  }
  vtkNew<vtkPolyData> data;
  data->SetPoints(grid.GetPoints());
  data->SetVerts(lists[0]);
  data->SetLines(lists[1]);
  data->SetPolys(lists[2]);
  data->SetStrips(lists[3]);
  data->GetPointData()->ShallowCopy(grid.GetPointData());
  data->GetCellData()->ShallowCopy(grid.GetCellData());
  data->GetFieldData()->ShallowCopy(grid.GetFieldData());
  return data;
}

template <class Visit>
void for_each_array(vtkDataSet& data, const Visit& visit) {
  for (vtkFieldData* arrays : {data.GetFieldData(), static_cast<vtkFieldData*>(data.GetPointData()),
                               static_cast<vtkFieldData*>(data.GetCellData())}) {
    for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) visit(*arrays, *arrays->GetAbstractArray(i));
  }
}

void run(vtkAlgorithm& writer, vtkDataSet& data, Messages& messages, const OutputFile& out) {
  messages.watch_algorithm(&writer);
  writer.SetInputDataObject(&data);
  writer.UpdateWholeExtent();
  if (messages.thrown) std::rethrow_exception(messages.thrown);
  if (!messages.first.empty()) out.fail(messages.first);
}

void write_xml(vtkDataSet& data, bool polydata, const WriteOptions& options, std::ostream& stream,
               const OutputFile& out) {
  // The writer copies names into the markup as they are.
  for_each_array(data, [](vtkFieldData&, vtkAbstractArray& array) {
    array.SetName(xml_escape(array.GetName()).c_str());
    for (int i = 0; array.HasAComponentName() && i < array.GetNumberOfComponents(); ++i) {
      if (const char* name = array.GetComponentName(i)) array.SetComponentName(i, xml_escape(name).c_str());
    }
  });
  Threads threads(options.threads);
  const vtkNew<Messages> messages;
  using Writer = vtkSmartPointer<vtkXMLWriter>;
  const Writer writer = polydata
                            ? Writer::Take(new XmlWriter<vtkXMLPolyDataWriter>(stream, threads, *messages))
                            : Writer::Take(new XmlWriter<vtkXMLUnstructuredGridWriter>(stream, threads, *messages));
  writer->SetCompressorTypeToNone();
  if (options.encoding == Encoding::ascii) {
    writer->SetDataModeToAscii();
  } else if (options.encoding == Encoding::raw) {
    writer->SetHeaderTypeToUInt64();
    writer->SetDataModeToAppended();
    writer->EncodeAppendedDataOff();
  } else {
    // Inline, because some builds of ParaView cannot read appended data.
    writer->SetDataModeToBinary();
    writer->SetHeaderTypeToUInt32();
    writer->SetCompressorTypeToZLib();
  }
  run(*writer, data, *messages, out);
}

/// The type that an array is written as. Readers of 4.2 know 64-bit integers as "long", and readers of 5.1 as
/// "vtktypeint64"; meshio takes any "int" in 5.1 for one. The writer would cut ids to 32 bits.
int legacy_data_type(vtkAbstractArray& array, bool old) {
  const int type = array.GetDataType();
  bool wide = type == VTK_LONG || type == VTK_LONG_LONG || (!old && same(array.GetName(), "planish_color"));
  if (type == VTK_ID_TYPE) {
    const auto ids = values_of(vtkIdTypeArray::FastDownCast(&array));
    wide = !std::all_of(ids.begin(), ids.end(), [](vtkIdType id) { return std::in_range<std::int32_t>(id); });
  }
  if (wide && array.IsNumeric() != 0) return old ? VTK_LONG : VTK_LONG_LONG;
  if (type == VTK_UNSIGNED_LONG || type == VTK_UNSIGNED_LONG_LONG)
    return old ? VTK_UNSIGNED_LONG : VTK_UNSIGNED_LONG_LONG;
  return type;
}

/// Works around what the legacy writer would do to some arrays.
void prepare_for_legacy(vtkDataSet& data, bool old, const OutputFile& out) {
  for_each_array(data, [&](vtkFieldData& arrays, vtkAbstractArray& array) {
    if (!fits_legacy(array.GetName())) {
      out.fail(cat("the name ", quote(array.GetName()), " is too long for legacy VTK; write a .vtu file"));
    }
    const int type = legacy_data_type(array, old);
    if (type == array.GetDataType()) return;
    const auto converted = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
    converted->DeepCopy(&array);
    converted->SetName(array.GetName());
    arrays.AddArray(converted);
  });
  for (vtkDataSetAttributes* arrays : {static_cast<vtkDataSetAttributes*>(data.GetPointData()),
                                       static_cast<vtkDataSetAttributes*>(data.GetCellData())}) {
    // The format has no word for the later roles, and the writer would leave their arrays out.
    for (int role = vtkDataSetAttributes::EDGEFLAG; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
      arrays->SetActiveAttribute(-1, role);
    }
    vtkDataArray* scalars = arrays->GetScalars();
    if (scalars == nullptr) continue;
    // Bytes would become colours, which other readers skip or scale.
    const bool bytes = scalars->GetDataType() == VTK_UNSIGNED_CHAR && scalars->GetNumberOfComponents() < 3;
    if (bytes || scalars->GetNumberOfComponents() > 4) arrays->SetActiveAttribute(-1, vtkDataSetAttributes::SCALARS);
  }
}

void write_legacy(vtkDataSet& data, bool polydata, const std::string& title, const WriteOptions& options,
                  OutputFile& out) {
  const bool old = options.legacy_version == LegacyVersion::v4_2;
  prepare_for_legacy(data, old, out);
  // The writer's own text keeps only 11 digits, so text is made from its binary output.
  const bool text = options.encoding == Encoding::ascii || options.encoding == Encoding::automatic;
  std::stringbuf binary;
  std::streambuf* target = text ? &binary : out.stream().rdbuf();
  {
    const LocaleGuard guard;
    using Writer = vtkSmartPointer<vtkDataWriter>;
    const Writer writer = polydata ? Writer::Take(new LegacyWriter<vtkPolyDataWriter>(target))
                                   : Writer::Take(new LegacyWriter<vtkUnstructuredGridWriter>(target));
    writer->SetFileTypeToBinary();
    writer->SetFileVersion(old ? 42 : 51);
    writer->SetHeader(trim(title).empty() ? "mesh" : title.c_str());
    run(*writer, data, *vtkNew<Messages>(), out);
  }
  Threads threads(options.threads);
  if (text) out.write(screen_legacy({"the VTK output", std::move(binary).str()}, threads, true).bytes);
}

}  // namespace

void write_vtk(const Mesh& mesh, std::string_view extension, const WriteOptions& options, OutputFile& out) {
  const VtkData* source = mesh.source ? mesh.source->vtk.get() : nullptr;
  const bool legacy = extension == ".vtk";
  const bool polydata =
      legacy ? source != nullptr && source->polydata && mesh.source->format == Format::vtk_legacy : extension == ".vtp";
  const Grid grid = assemble_grid(mesh, options.extra_arrays);
  const vtkSmartPointer<vtkDataSet> data = polydata ? to_polydata(*grid) : vtkSmartPointer<vtkDataSet>(grid);
  if (legacy) {
    write_legacy(*data, polydata, source != nullptr ? source->title : "", options, out);
  } else if (source == nullptr || (source->unknown_point_roles.empty() && source->unknown_cell_roles.empty())) {
    write_xml(*data, polydata, options, out.stream(), out);
  } else {
    RoleAdder adder(*out.stream().rdbuf(), *source);
    std::ostream stream(&adder);
    stream.imbue(std::locale::classic());
    write_xml(*data, polydata, options, stream, out);
  }
}

const VtkFormats* vtk_formats() {
  static constexpr VtkFormats formats{read_vtk, fits_polydata, write_vtk};
  return &formats;
}

}  // namespace planish::io
