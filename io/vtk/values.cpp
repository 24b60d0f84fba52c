#include "io/vtk/values.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "io/vtk/screen.hpp"

namespace planish::io {
namespace {

template <class T>
T parse_value(Scanner& in) {
  if constexpr (std::is_floating_point_v<T>) {
    const double value = in.real("a number");
    // Halfway from the largest float to the next power of two; anything less rounds to a float.
    if (sizeof(T) == 4 && std::isfinite(value) && std::abs(value) >= 0x1.ffffffp127) {
      in.fail(cat(value, " is too large for an array of floats"));
    }
    return static_cast<T>(value);
  } else {
    if constexpr (std::is_same_v<T, std::uint64_t>) {
      const std::string_view word = in.peek();
      T large = 0;
      const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), large);
      if (error == std::errc{} && stop == word.data() + word.size()) return in.word(), large;
    }
    const std::int64_t value = in.integer("a whole number");
    // A plain char is signed on some machines and not on others.
    const bool is_char = std::is_same_v<T, std::int8_t> && std::in_range<std::uint8_t>(value);
    if (!std::in_range<T>(value) && !is_char) in.fail(cat(value, " does not fit the array's type"));
    return static_cast<T>(value);
  }
}

template <class T>
void parse_values(Scanner& in, Threads& threads, std::size_t count, bool swapped, std::string& out) {
  const auto read = [](Scanner& from, std::size_t /*index*/) { return parse_value<T>(from); };
  read_records(in, threads, count, read, [&](T value) { make_room(out, sizeof value), store(out, value, swapped); });
}

template <class T>
constexpr ValueType type(std::string_view legacy, std::string_view xml, std::size_t bits = 8 * sizeof(T)) {
  return {legacy, xml, bits, parse_values<T>,
          [](const char* bytes, bool swapped, std::string& out) { append(out, load<T>(bytes, swapped)); }};
}

constexpr ValueType types[] = {
    type<double>("double", "Float64"),
    type<float>("float", "Float32"),
    type<std::int8_t>("char", "Int8"),
    type<std::int8_t>("signed_char", "Int8"),
    type<std::uint8_t>("unsigned_char", "UInt8"),
    type<std::int16_t>("short", "Int16"),
    type<std::uint16_t>("unsigned_short", "UInt16"),
    type<std::int32_t>("int", "Int32"),
    type<std::int32_t>("vtkIdType", "Int32"),
    type<std::uint32_t>("unsigned_int", "UInt32"),
    type<std::int64_t>("vtktypeint64", "Int64"),
    type<std::int64_t>("long", "Int64"),
    type<std::uint64_t>("vtktypeuint64", "UInt64"),
    type<std::uint64_t>("unsigned_long", "UInt64"),
    type<std::uint8_t>("bit", "Bit", 1),
};

}  // namespace

void print_values(const ValueType& type, std::string_view bytes, bool swapped, std::size_t count, std::size_t per_line,
                  Threads& threads, const std::function<void(std::string_view)>& take) {
  const auto print = [&](std::size_t begin, std::size_t end, std::string& out) {
    for (std::size_t i = begin; i < end; ++i) {
      type.bits == 1 ? append(out, bit_at(bytes, i) ? '1' : '0') : type.print(&bytes[type.bytes(i)], swapped, out);
      out += (i + 1) % per_line == 0 || i + 1 == count ? '\n' : ' ';
    }
  };
  make_in_pieces(threads, count, values_per_piece, print, take);
}

std::string pack_bits(std::string_view flags) {
  std::string packed((flags.size() + 7) / 8, '\0');
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] != 0) packed[i / 8] = static_cast<char>(packed[i / 8] | 0x80 >> i % 8);
  }
  return packed;
}

const ValueType* xml_type(std::string_view name) {
  for (const ValueType& candidate : types) {
    if (same(name, candidate.xml)) return &candidate;
  }
  return nullptr;
}

const ValueType* legacy_type(std::string_view name) {
  for (const ValueType& candidate : types) {
    if (same(name, candidate.legacy)) return &candidate;
  }
  constexpr std::string_view sized = "vtktype";  // meshio writes vtktypeint32 and its like
  return begins(name, sized) ? xml_type(name.substr(sized.size())) : nullptr;
}

GridSize grid_size(const std::int64_t (&dimensions)[3], const InputFile& file) {
  const std::string shape = cat(dimensions[0], " x ", dimensions[1], " x ", dimensions[2]);
  // An image lists no points, so its file can be tiny.
  const std::size_t most = std::min(max_nodes, (std::size_t{1} << 22U) + 8 * file.bytes.size());
  GridSize size;
  for (const std::int64_t n : dimensions) {
    if (n < 1 || static_cast<std::size_t>(n) > most / size.points) {
      file.fail(cat("a grid of ", shape, " points cannot be in a file of this size"));
    }
    size.points *= n;
    size.cells *= std::max<std::int64_t>(n - 1, 1);
  }
  const auto flat = std::count(dimensions, dimensions + 3, 1);
  if (flat == 0) file.fail(refusal("each cell of the grid of " + shape + " points", "hexahedron", Unsupported::solid));
  if (flat > 1) file.fail(cat("the grid of ", shape, " points has no triangles or quads"));
  return size;
}

}  // namespace planish::io
