#include "io/vtk/xml_arrays.hpp"

#include <cmath>

#include "io/vtk/screen.hpp"

namespace planish::io {
namespace {

constexpr auto npos = std::string_view::npos;

/// Each compressor, and a bound on how far it can shrink data.
constexpr std::pair<std::string_view, std::size_t> compressors[] = {
    {"vtkZLibDataCompressor", 1040}, {"vtkLZ4DataCompressor", 260}, {"vtkLZMADataCompressor", 7100}};

std::string describe(pugi::xml_node array) {
  const pugi::xml_attribute name = array.attribute("Name");
  return cat("the array ", name.empty() ? "" : quote(name.value()) + ' ', "in ", quote(array.parent().name()));
}

bool is_text(pugi::xml_node node) { return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata; }

/// An element's text with no white space, since VTK seeks in base64 by counting characters.
std::string dense_text(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node child : element) text += is_text(child) ? trim(child.value()) : "";
  std::erase_if(text, [](char c) { return is_space(c); });
  return text;
}

std::string component_names(pugi::xml_node array, std::size_t components) {
  constexpr std::string_view prefix = "ComponentName";
  std::string out;
  std::set<std::size_t> seen;
  for (const pugi::xml_attribute attribute : array.attributes()) {
    const std::string_view name = attribute.name();
    std::size_t index = components;
    if (name.starts_with(prefix)) std::from_chars(name.data() + prefix.size(), name.data() + name.size(), index);
    if (index >= components || !seen.insert(index).second) continue;
    out += cat(' ', prefix, index, "=\"", xml_escape(attribute.value()), '"');
  }
  return out;
}

}  // namespace

XmlArrays::XmlArrays(const InputFile& file, Reading& reading) : file_(file), reading_(reading) {
  parse();
  read_format();
}

void XmlArrays::parse() {
  std::string_view markup = file_.bytes;
  std::string closed;
  if (const std::size_t tag = markup.find("<AppendedData"); tag != npos) {
    const std::size_t tag_end = markup.find('>', tag);
    const std::size_t start = markup.find_first_not_of(" \t\r\n", tag_end + 1);
    if (tag_end != npos && start != npos && markup[start] == '_') {
      appended_ = markup.substr(start + 1);
      appended_ = appended_.substr(0, appended_.rfind("</AppendedData>"));
      markup = closed = cat(markup.substr(0, tag_end + 1), "</AppendedData></VTKFile>");
    }
  }
  // Line ends stay as they are, so that offsets in the document are offsets in the file. No entity is ever loaded.
  const pugi::xml_parse_result result =
      document_.load_buffer(markup.data(), markup.size(), pugi::parse_default & ~pugi::parse_eol, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    Scanner place(file_.bytes, file_.name());
    place.seek(static_cast<std::size_t>(result.offset));
    place.fail(cat("the XML is damaged or cut short (", result.description(), ')'));
  }
  if (!root()) file_.fail("this XML file is not a VTK file: it has no VTKFile element");
}

void XmlArrays::read_format() {
  const auto is = [&](pugi::xml_node node, const char* attribute, std::string_view usual, std::string_view other) {
    const std::string_view value = node.attribute(attribute).as_string(usual.data());
    if (value != usual && value != other)
      fail(node, cat(attribute, " is ", quote(value), ", not ", usual, " or ", other));
    return value == other;
  };
  const bool big = is(root(), "byte_order", "LittleEndian", "BigEndian");
  const bool wide = is(root(), "header_type", "UInt32", "UInt64");
  appended_base64_ = !is(root().child("AppendedData"), "encoding", "base64", "raw");
  format_.swapped = big != (std::endian::native == std::endian::big);
  format_.word = wide ? 8 : 4;
  // Before version 2, VTK would turn an array called vtkGhostLevels into another.
  root_attributes_ = cat(R"( version="2.0" byte_order=")", big ? "Big" : "Little", R"(Endian" header_type="UInt)",
                         8 * format_.word, '"');
  const std::string_view compressor = root().attribute("compressor").value();
  if (compressor.empty()) return;
  for (const auto& [name, expansion] : compressors) {
    if (name == compressor) format_.expansion = expansion;
  }
  if (format_.expansion == 0) fail(root(), cat("the compressor ", quote(compressor), " is unknown"));
  root_attributes_ += cat(" compressor=\"", compressor, '"');
}

void XmlArrays::fail(pugi::xml_node place, std::string_view cause) const {
  Scanner scanner(file_.bytes, file_.name());
  scanner.seek(static_cast<std::size_t>(std::max<std::ptrdiff_t>(place.offset_debug(), 0)));
  scanner.fail(cause);
}

std::vector<double> XmlArrays::numbers(pugi::xml_node node, const char* attribute, std::size_t count) const {
  const std::string_view text = node.attribute(attribute).value();
  std::vector<double> values;
  std::string_view rest = trim(text);
  double value = 0;
  for (std::size_t length = 0; length = parse_real(rest, value), length != 0 && std::isfinite(value);) {
    values.push_back(value);
    rest = trim(rest.substr(length));
  }
  if (!rest.empty() || values.size() != count) {
    fail(node, cat(attribute, " should be ", count, count == 1 ? " number" : " numbers", ", but is ", quote(text)));
  }
  return values;
}

std::size_t XmlArrays::count(pugi::xml_node node, const char* attribute, std::size_t absent) const {
  if (trim(node.attribute(attribute).value()).empty()) return absent;
  const double value = numbers(node, attribute, 1)[0];
  if (value < 0 || value > 0x1p48 || value != std::floor(value)) fail(node, cat(attribute, " cannot be ", value));
  return static_cast<std::size_t>(value);
}

XmlArrays::Values XmlArrays::text_values(pugi::xml_node array, const ValueType& type, XmlOutput& out) const {
  Values values{0, R"( format="ascii")", {}};
  std::string bytes;
  for (const pugi::xml_node child : array) {
    if (!is_text(child)) continue;
    const auto start = static_cast<std::size_t>(child.offset_debug());
    Scanner in(std::string_view(file_.bytes).substr(0, start + std::strlen(child.value())), file_.name());
    for (in.seek(start); in.more(); ++values.count) {
      make_room(bytes, 8);
      type.parse(in, bytes, false);
    }
  }
  values.format += cat(' ', parsed_index, "=\"", out.parsed.size(), '"');
  out.parsed.push_back(type.bits == 1 ? pack_bits(bytes) : std::move(bytes));
  return values;
}

XmlArrays::Values XmlArrays::binary_values(pugi::xml_node array, const ValueType& type, XmlOutput& out) {
  const bool appended = std::string_view(array.attribute("format").value()) == "appended";
  Values values{0, appended ? cat(R"( format="appended" offset=")", out.appended.size(), '"') : R"( format="binary")",
                appended ? "" : dense_text(array)};
  const std::size_t offset = appended ? count(array, "offset", npos) : 0;
  if (offset > appended_.size()) fail(array, describe(array) + " lies past the end of the appended data");
  format_.base64 = !appended || appended_base64_;
  if (!appended && values.text.empty()) return {0, R"( format="ascii")", {}};
  const Payload payload = measure_payload(appended ? appended_.substr(offset) : values.text, format_);
  if (payload.fault != nullptr) fail(array, cat(describe(array), ' ', payload.fault));
  if (payload.decoded == 0) return {0, R"( format="ascii")", {}};
  if (payload.decoded * 8 % type.bits != 0) fail(array, describe(array) + " does not hold a whole number of values");
  values.count = payload.decoded * 8 / type.bits;
  if (appended) {
    appended_used_ += payload.stored.size();
    if (appended_used_ > 2 * appended_.size()) fail(array, "the arrays overlap in the appended data");
    make_room(out.appended, payload.stored.size());
    out.appended += payload.stored;
  } else {
    values.text.resize(payload.stored.size());
  }
  return values;
}

std::size_t XmlArrays::copy(pugi::xml_node array, const std::string& name, std::optional<std::size_t> tuples,
                            XmlOutput& out, const std::string& attributes) {
  const std::string_view type_name = array.attribute("type").value();
  const bool strings = type_name == "String";
  const ValueType* type = xml_type(strings ? "Int8" : type_name);
  if (type == nullptr) fail(array, cat(describe(array), " has the unknown type ", quote(type_name)));
  const std::size_t components = count(array, "NumberOfComponents", 1);
  if (components == 0 || components > 1U << 20U) fail(array, cat(describe(array), " has ", components, " components"));
  const std::string_view format = array.attribute("format").as_string("ascii");
  const bool text = same(format, "ascii");
  if (!text && format != "binary" && format != "appended")
    fail(array, cat("the format ", quote(format), " is unknown"));

  const Values values = text ? text_values(array, *type, out) : binary_values(array, *type, out);
  const std::size_t length = tuples.value_or(count(array, "NumberOfTuples", strings ? 0 : values.count / components));
  // A string takes a byte at least, and bits are padded to a byte.
  const std::size_t spare = strings ? values.count : type->bits == 1 && !text ? 7 : 0;
  if (length > values.count / components || values.count - length * components > spare) {
    fail(array, cat(describe(array), " has ", values.count, " values, but should have ", length, " x ", components));
  }
  reading_.spend(type->bytes(values.count) + (strings ? length * components * sizeof(std::string) : 0), file_.name());

  out.elements +=
      cat("<DataArray type=\"", strings ? "String" : type->xml, "\" Name=\"", xml_escape(name),
          "\" NumberOfComponents=\"", components, "\" NumberOfTuples=\"", length, '"',
          array.attribute("IdType").as_int() == 1 && type->xml == "Int64" ? " IdType=\"1\"" : "",
          component_names(array, components), attributes, values.format,
          strings || type->bits == 1 ? cat(' ', packed_length, "=\"", type->bytes(values.count), '"') : "", '>');
  make_room(out.elements, values.text.size() + 256);
  out.elements.append(values.text) += " </DataArray>\n";
  return length;
}

std::string XmlArrays::enclose(std::string_view type, const XmlOutput& out) const {
  std::string file = cat("<VTKFile type=\"", type, '"', root_attributes_, ">\n");
  make_room(file, out.elements.size() + out.appended.size() + 100);
  file += out.elements;
  if (!out.appended.empty()) {
    file += cat("<AppendedData encoding=\"", appended_base64_ ? "base64" : "raw", "\">\n_");
    file.append(out.appended) += "\n</AppendedData>\n";
  }
  file += "</VTKFile>\n";
  return file;
}

}  // namespace planish::io
