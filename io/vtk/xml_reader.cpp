#include "io/vtk/xml_reader.hpp"

#include <vtkBitArray.h>
#include <vtkStringArray.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLRectilinearGridReader.h>
#include <vtkXMLStructuredGridReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <sstream>

#include "io/memory.hpp"
#include "io/vtk/values.hpp"

namespace planish::io {

namespace {

/// Why these offsets cannot be trusted, or nothing. VTK would allocate whatever the last one says.
std::string check_offsets(vtkXMLDataElement& element, vtkAbstractArray& array, vtkIdType first, vtkIdType count) {
  const char* length = element.GetAttribute(connectivity_length);
  if (length == nullptr) return {};
  vtkTypeInt64 last = 0;
  vtkIdType cell = 0;
  const auto scan = [&]<class T>(const T* ends) {
    for (; cell < count && static_cast<vtkTypeInt64>(+ends[cell]) >= last; ++cell) last = +ends[cell];
  };
  switch (array.GetDataType()) { vtkTemplateMacro(scan(static_cast<const VTK_TT*>(array.GetVoidPointer(first)))); }
  if (cell < count) return cat("the offsets decrease at cell ", cell);
  return cat(last) == length ? "" : cat("the offsets end at ", last, ", but the connectivity has ", length, " values");
}

bool unpack(std::string_view bytes, vtkAbstractArray& array) {
  auto* bits = vtkBitArray::SafeDownCast(&array);
  if (bits != nullptr && static_cast<std::size_t>(array.GetNumberOfValues()) > 8 * bytes.size()) return false;
  for (vtkIdType i = 0; i < array.GetNumberOfValues(); ++i) {
    if (bits != nullptr) {
      bits->SetValue(i, bit_at(bytes, i) ? 1 : 0);
      continue;
    }
    const std::size_t end = bytes.find('\0');
    if (end == std::string_view::npos) return false;
    static_cast<vtkStringArray&>(array).SetValue(i, std::string(bytes.substr(0, end)));
    bytes.remove_prefix(end + 1);
  }
  return bits != nullptr || bytes.empty();
}

template <class Base>
class XmlReader : public Base {
 public:
  XmlReader(Screened& piece, Messages& messages)
      : stream_(std::move(piece.bytes)), parsed_(std::move(piece.parsed)), messages_(messages) {
    stream_.imbue(std::locale::classic());
    this->InitializeObjectBase();
    this->SetParserErrorObserver(&messages);
  }

 private:
  int OpenStream() override {
    stream_.clear();
    stream_.seekg(0);
    this->Stream = &stream_;
    return 1;
  }

  /// Always reports success, with zeros after a fault, because VTK leaks on its own way out.
  int ReadArrayValues(vtkXMLDataElement* element, vtkIdType to, vtkAbstractArray* array, vtkIdType from,
                      vtkIdType count, vtkXMLReader::FieldType) override {
    try {
      if (messages_.first.empty()) messages_.first = fill(*element, to, *array, from, count);
    } catch (...) {
      messages_.first = "an array could not be unpacked";
      messages_.thrown = std::current_exception();
    }
    if (auto* numbers = vtkDataArray::SafeDownCast(array); numbers != nullptr && !messages_.first.empty())
      numbers->Fill(0);
    return 1;
  }

  /// Returns the fault, if there is one. Numbers that are asked for whole are unpacked straight into their array.
  std::string fill(vtkXMLDataElement& element, vtkIdType to, vtkAbstractArray& array, vtkIdType from, vtkIdType count) {
    const std::size_t index = std::stoul(element.GetAttribute(parsed_index));
    const Values& values = parsed_.at(index);
    const auto bytes = [&]() -> const std::string& {
      const auto [entry, fresh] = unpacked_.try_emplace(index, values.bytes, '\0');
      if (fresh) values.unpack(entry->second.data());
      return entry->second;
    };
    const std::string damaged = damaged_array(element.GetAttribute("Name"));
    // An array of strings or bits is filled whole, even where VTK asks for it in parts: there is only ever one piece.
    if (array.GetDataType() == VTK_STRING || array.GetDataType() == VTK_BIT)
      return unpack(bytes(), array) ? "" : damaged;
    const auto size = static_cast<std::size_t>(array.GetDataTypeSize());
    if ((from + count) * size > values.bytes || to + count > array.GetNumberOfValues())
      return count == 0 ? "" : damaged;
    auto* target = static_cast<char*>(array.GetVoidPointer(to));
    ask_for_huge_pages(target, count * size);
    if (count * size == values.bytes) {
      values.unpack(target);
    } else {
      bytes().copy(target, count * size, from * size);
    }
    return check_offsets(element, array, to, count);
  }

  std::istringstream stream_;
  std::vector<Values> parsed_;
  std::map<std::size_t, std::string> unpacked_;  ///< of the others, by index
  Messages& messages_;
};

template <class Base>
vtkSmartPointer<vtkAlgorithm> xml_reader(Screened& piece, Messages& messages) {
  return vtkSmartPointer<vtkAlgorithm>::Take(new XmlReader<Base>(piece, messages));
}

/// In the order of Dataset.
constexpr decltype(&xml_reader<vtkXMLPolyDataReader>) xml_readers[] = {
    xml_reader<vtkXMLUnstructuredGridReader>, xml_reader<vtkXMLPolyDataReader>, xml_reader<vtkXMLStructuredGridReader>,
    xml_reader<vtkXMLRectilinearGridReader>, xml_reader<vtkXMLImageDataReader>};

}  // namespace

vtkSmartPointer<vtkAlgorithm> make_xml_reader(Screened& piece, Messages& messages) {
  return xml_readers[static_cast<int>(piece.dataset)](piece, messages);
}

}  // namespace planish::io
