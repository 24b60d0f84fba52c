#include "io/vtk/legacy_arrays.hpp"

#include <uriparser/Uri.h>
#include <vtkDataWriter.h>
#include <vtkNew.h>

#include <cmath>
#include <sstream>

#include "io/vtk/screen.hpp"

namespace planish::io {
namespace {

constexpr std::size_t longest_name = 255;  // VTK's buffer

/// The text ends at a NUL, as it will inside VTK. VTK's own decoder loses what follows a '%' that starts no code.
std::string percent_decode(std::string_view text) {
  std::string coded(text);
  uriUnescapeInPlaceA(coded.data());
  return coded.substr(0, coded.find('\0'));
}

std::string percent_encode(const std::string& text) {
  thread_local const vtkNew<vtkDataWriter> writer;
  std::ostringstream out;
  writer->EncodeWriteString(&out, text.c_str(), /*doublePercent=*/false);
  return std::move(out).str();
}

std::string decode_name(std::string_view word) { return to_utf8(percent_decode(word)); }

/// The top two bits of a binary string's length say whether that takes 8, 4, 2 or 1 bytes.
std::string_view binary_string(Scanner& in) {
  const unsigned first = static_cast<unsigned char>(in.take(1, "a string")[0]);
  std::size_t length = first & 0x3FU;
  for (const char c : in.take((8U >> (first >> 6U)) - 1, "a string")) {
    length = length << 8U | static_cast<unsigned char>(c);
  }
  return in.take(length, "a string");
}

}  // namespace

bool fits_legacy(const std::string& name) { return percent_encode(name).size() + 2 <= longest_name; }

bool LegacyArrays::accept_line(std::string_view keyword) {
  in_.more();
  const std::size_t start = in_.position();
  if (in_.accept(keyword) && !in_.more_on_line()) return true;
  in_.seek(start);
  return false;
}

const ValueType& LegacyArrays::type() {
  const ValueType* found = legacy_type(in_.peek());
  if (found == nullptr) in_.expected("a data type such as double or int");
  in_.word();
  return *found;
}

std::string_view LegacyArrays::type_name() {
  return in_.accept("string") || in_.accept("utf8_string") ? "string" : type().legacy;
}

std::string LegacyArrays::name(Names& names) {
  if (!in_.more()) in_.expected("an array's name");
  const std::string_view word = in_.word();
  std::string encoded = percent_encode(names.unique(decode_name(word)));
  // VTK's reader would take such a name for a keyword.
  if (begins(encoded, "metadata") || encoded == "NULL_ARRAY") {
    encoded.replace(0, 1, encoded[0] == 'N' ? "%4E" : encoded[0] == 'M' ? "%4D" : "%6D");
  }
  if (encoded.size() > longest_name) in_.fail(cat("the array name ", quote(word), " is too long for legacy VTK"));
  return encoded;
}

void LegacyArrays::count_array() {
  // Text is made only of what is being written.
  if (++arrays_ > max_vtk_arrays && !to_text_) in_.fail(too_many_arrays());
}

std::size_t LegacyArrays::components() {
  constexpr std::int64_t most = 1 << 20;
  const std::int64_t count = in_.integer("the number of components");
  if (count < 1 || count > most) in_.fail(cat("an array cannot have ", count, " components"));
  return static_cast<std::size_t>(count);
}

std::size_t LegacyArrays::count(std::size_t values, std::string_view things) {
  const std::size_t n = in_.count(in_.binary ? values / 8 : 2 * values, things);
  if (n > 5 * max_cells) in_.fail(cat(n, ' ', things, " are beyond the limits of a mesh"));
  return n;
}

std::string_view LegacyArrays::read(const ValueType& type, std::size_t count, std::string_view things) {
  if (in_.binary) {
    if (!trim(in_.line()).empty()) in_.fail(cat("there is text where the binary ", things, " should start"));
    return in_.take(type.bytes(count), cat("the ", things));
  }
  parsed_.clear();
  make_room(parsed_, type.bytes(in_.checked(static_cast<std::int64_t>(count), 2, things)));
  type.parse(in_, threads_, count, legacy_swapped, parsed_);
  if (type.bits == 1) parsed_ = pack_bits(parsed_);
  return parsed_;
}

void LegacyArrays::write(const ValueType& type, std::string_view bytes, std::size_t count, std::size_t per_line,
                         std::string& out) const {
  const auto add = [&](std::string_view more) { make_room(out, more.size() + 1), out += more; };
  if (to_text_) return print_values(type, bytes, legacy_swapped, count, per_line, threads_, add);
  add(bytes);
  out += '\n';
}

void LegacyArrays::copy(std::string_view type_name, std::size_t tuples, std::size_t components, std::string& out) {
  const std::size_t count = tuples * components;
  if (const ValueType* numbers = legacy_type(type_name)) {
    write(*numbers, read(*numbers, count, "values"), count, components, out);
  } else {
    copy_strings(count, out);
  }
  copy_metadata(components, out);
}

void LegacyArrays::copy_colors(std::size_t tuples, std::size_t components, std::string& out) {
  const std::size_t count = tuples * components;
  const ValueType& byte = *xml_type("UInt8");
  const ValueType& fraction = *xml_type("Float64");
  std::string levels(read(in_.binary ? byte : fraction, count, "colours"));
  for (std::size_t i = 0; i < count && !in_.binary; ++i) {
    const auto value = load_big_endian<double>(levels.data() + 8 * i);
    levels[i] = static_cast<char>(value > 0 ? std::lround(255 * std::min(value, 1.0)) : 0);
  }
  levels.resize(count);
  if (!to_text_) write(byte, levels, count, components, out);
  for (std::size_t i = 0; i < count && to_text_; ++i) {
    out += cat(static_cast<unsigned char>(levels[i]) / 255.0, (i + 1) % components == 0 ? '\n' : ' ');
  }
  std::string dropped;
  copy_metadata(components, dropped);
}

void LegacyArrays::copy_strings(std::size_t count, std::string& out) {
  in_.line();
  for (std::size_t i = 0; i < count; ++i) {
    if (in_.remaining() == 0) in_.expected("a string");
    std::string text = in_.binary ? std::string(binary_string(in_)) : percent_decode(in_.line());
    text.resize(std::min(text.find('\0'), text.size()));  // a NUL ends a string in an XML file
    if (to_text_) {
      out += percent_encode(text) + '\n';
      continue;
    }
    constexpr std::uint32_t four_byte_length = 1U << 30U;
    if (text.size() >= four_byte_length) in_.fail("a string is longer than a gigabyte");
    store(out, static_cast<std::uint32_t>(text.size()) | four_byte_length, legacy_swapped);
    out += text;
  }
  if (!to_text_) out += '\n';
}

void LegacyArrays::copy_metadata(std::size_t components, std::string& out) {
  if (!accept_line("METADATA")) return;
  in_.line();
  bool named = false;
  // Information keys are left out: they cache ranges that smoothing changes.
  for (std::string_view line; line = trim(in_.line()), !line.empty();) {
    if (!same(line, "COMPONENT_NAMES") || named) continue;
    named = true;
    out += "METADATA\nCOMPONENT_NAMES\n";
    for (std::size_t i = 0; i < components; ++i) {
      if (in_.remaining() == 0) in_.expected("a component's name");
      const std::string encoded = percent_encode(decode_name(trim(in_.line())));
      out += (encoded.size() < longest_name ? encoded : "") + '\n';
    }
    out += '\n';
  }
}

}  // namespace planish::io
