#include "io/vtk/xml_arrays.hpp"

#include <vtkByteSwap.h>

#include <climits>
#include <cmath>

#include "io/xml.hpp"

namespace planish::io {
namespace {

constexpr auto npos = std::string_view::npos;

std::string describe(pugi::xml_node array) {
  const pugi::xml_attribute name = array.attribute("Name");
  return cat("the array ", name.empty() ? "" : quote(name.value()) + ' ', "in ", quote(array.parent().name()));
}

bool is_text(pugi::xml_node node) { return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata; }

/// An element's text with no white space, at which the base64 decoder would stop.
std::string_view dense_text(pugi::xml_node element) {
  const std::string_view first = trim(element.text().get());
  unsigned char least = UCHAR_MAX;
  for (const unsigned char c : first) least = std::min(least, c);  // with no early exit, this runs in vectors
  if (least > ' ' && std::count_if(element.begin(), element.end(), is_text) < 2) return first;
  std::string text;
  for (const pugi::xml_node child : element) text += is_text(child) ? child.value() : "";
  std::erase_if(text, [](char c) { return is_space(c); });
  if (!element.text().set(text.c_str())) throw std::bad_alloc();
  return element.text().get();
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
  const std::string_view name = root().attribute("compressor").value();
  format_.compression = find_compression(name);
  if (!name.empty() && format_.compression == nullptr) fail(root(), cat("the compressor ", quote(name), " is unknown"));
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

Values XmlArrays::text_values(pugi::xml_node array, const ValueType& type, const Check& check) const {
  std::string bytes;
  for (const pugi::xml_node child : array) {
    if (!is_text(child)) continue;
    const auto start = static_cast<std::size_t>(child.offset_debug());
    Scanner in(std::string_view(file_.bytes).substr(0, start + std::strlen(child.value())), file_.name());
    in.seek(start);
    type.parse(in, reading_.threads, to_the_end, false, bytes);
  }
  check(bytes.size() / type.bytes(1));
  if (type.bits == 1) bytes = pack_bits(bytes);
  return {bytes.size(), [kept = std::move(bytes)](char* to) { kept.copy(to, npos); }};
}

Values XmlArrays::binary_values(pugi::xml_node array, const ValueType& type, const Check& check) {
  const bool appended = std::string_view(array.attribute("format").value()) == "appended";
  const std::string_view text = appended ? "" : dense_text(array);
  const std::size_t offset = appended ? count(array, "offset", npos) : 0;
  if (offset > appended_.size()) fail(array, describe(array) + " lies past the end of the appended data");
  format_.base64 = !appended || appended_base64_;
  const Payload payload =
      appended || !text.empty() ? measure_payload(appended ? appended_.substr(offset) : text, format_) : Payload();
  if (payload.fault != nullptr) fail(array, cat(describe(array), ' ', payload.fault));
  const auto [packed, bytes] = payload.ends.back();
  if (bytes * 8 % type.bits != 0) fail(array, describe(array) + " does not hold a whole number of values");
  appended_used_ += appended ? packed : 0;
  if (appended_used_ > 2 * appended_.size()) fail(array, "the arrays overlap in the appended data");
  const std::size_t found = bytes * 8 / type.bits;
  check(found);
  return {bytes, [=, this, format = format_, &type](char* to) {
            if (!unpack_payload(payload, format, reading_.threads, to)) {
              fail(array, damaged_array(array.attribute("Name").value()));
            }
            if (format.swapped && type.bits > 8) vtkByteSwap::SwapVoidRange(to, found, type.bits / 8);
          }};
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

  std::size_t length = 0;
  const Check check = [&](std::size_t found) {
    length = tuples.value_or(count(array, "NumberOfTuples", strings ? 0 : found / components));
    // A string takes a byte at least, and bits are padded to a byte.
    const std::size_t spare = strings ? found : type->bits == 1 && !text ? 7 : 0;
    if (length > found / components || found - length * components > spare) {
      fail(array, cat(describe(array), " has ", found, " values, but should have ", length, " x ", components));
    }
    reading_.spend(type->bytes(found) + (strings ? length * components * sizeof(std::string) : 0), file_.name());
  };
  out.parsed.push_back(text ? text_values(array, *type, check) : binary_values(array, *type, check));
  out.elements += cat("<DataArray type=\"", strings ? "String" : type->xml, "\" Name=\"", xml_escape(name),
                      "\" NumberOfComponents=\"", components, "\" NumberOfTuples=\"", length, '"',
                      array.attribute("IdType").as_int() == 1 && type->xml == "Int64" ? " IdType=\"1\"" : "",
                      component_names(array, components), attributes, R"( format="ascii" )", parsed_index, "=\"",
                      out.parsed.size() - 1, "\"> </DataArray>\n");
  return length;
}

std::string enclose(std::string_view type, const XmlOutput& out) {
  // Before version 2, VTK would turn an array called vtkGhostLevels into another.
  return cat("<VTKFile type=\"", type, "\" version=\"2.0\">\n", out.elements, "</VTKFile>\n");
}

}  // namespace planish::io
