#include "io/native/ply_header.hpp"

#include <bit>

namespace planish::io {
namespace {

template <class T>
constexpr PlyType whole_type(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(T), false, [](Scanner& in, std::string_view what) { return in.number<T>(what); }};
}

constexpr PlyType ply_types[] = {
    whole_type<std::int8_t>("char", "int8"),
    whole_type<std::uint8_t>("uchar", "uint8"),
    whole_type<std::int16_t>("short", "int16"),
    whole_type<std::uint16_t>("ushort", "uint16"),
    whole_type<std::int32_t>("int", "int32"),
    whole_type<std::uint32_t>("uint", "uint32"),
    whole_type<std::int64_t>("int64", "uint64"),  // beyond the specification, but NumPy's usual
    {"float", "float32", 4, true},
    {"double", "float64", 8, true}};

const PlyType* read_type(Scanner& in) {
  for (const PlyType& type : ply_types) {
    if (in.accept(type.name) || in.accept(type.sized_name)) return &type;
  }
  in.expected("a type");
}

PlyProperty read_property(Scanner& in) {
  PlyProperty property;
  if (in.accept("list")) {
    property.length = read_type(in);
    if (property.length->floating) in.fail("the length of a list must be a whole number");
  }
  property.type = read_type(in);
  property.name = in.word();
  if (property.name.empty()) in.expected("a property's name");
  return property;
}

}  // namespace

std::vector<PlyElement> read_ply_header(Scanner& in) {
  std::vector<PlyElement> elements;
  std::string_view format;
  in.more();
  in.expect("ply");
  for (in.next_line(); !in.accept("end_header"); in.next_line()) {
    if (in.accept("format")) {
      format = in.word();
    } else if (in.accept("element")) {
      elements.push_back({in.word(), in.count(0, "elements")});
    } else if (!elements.empty() && in.accept("property")) {
      elements.back().properties.push_back(read_property(in));
    } else if (in.remaining() == 0 || (!elements.empty() && !in.accept("comment") && !in.accept("obj_info"))) {
      // Before the elements, exporters leave remarks with no keyword.
      in.expected("element, property or end_header");
    }
  }
  const bool big = same(format, "binary_big_endian");
  in.binary = big || same(format, "binary_little_endian");
  if (!in.binary && !same(format, "ascii")) in.fail(cat("the format ", quote(format), " is unknown"));
  in.swapped = in.binary && big != (std::endian::native == std::endian::big);
  in.line();
  in.by_line = false;
  return elements;
}

}  // namespace planish::io
