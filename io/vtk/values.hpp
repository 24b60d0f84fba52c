// The number types of VTK's files.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/memory.hpp"
#include "io/records.hpp"

namespace planish::io {

struct ValueType {
  std::string_view legacy;  ///< its name in a legacy file
  std::string_view xml;
  std::size_t bits;
  /// Reads values as text, and appends their bytes. The count may be `to_the_end`.
  void (*parse)(Scanner& in, Threads& threads, std::size_t count, bool swapped, std::string& out);
  /// Appends as text the value with these bytes.
  void (*print)(const char* bytes, bool swapped, std::string& out);

  [[nodiscard]] bool floating() const { return xml.starts_with("Float"); }
  [[nodiscard]] std::size_t bytes(std::size_t count) const { return (count * bits + 7) / 8; }
};

/// Null if there is no such type. A bit is parsed and printed as a whole byte.
const ValueType* legacy_type(std::string_view name);
const ValueType* xml_type(std::string_view name);

/// Gives `take` the text of so many values, in pieces.
void print_values(const ValueType& type, std::string_view bytes, bool swapped, std::size_t count, std::size_t per_line,
                  Threads& threads, const std::function<void(std::string_view)>& take);

/// A bit for each byte, the first in the highest place.
std::string pack_bits(std::string_view flags);
inline bool bit_at(std::string_view packed, std::size_t i) { return (packed[i / 8] & 0x80 >> i % 8) != 0; }

/// Whether the big-endian bytes of a legacy file must be reversed.
inline constexpr bool legacy_swapped = std::endian::native != std::endian::big;

template <class T>
T load_big_endian(const char* bytes) {
  return load<T>(bytes, legacy_swapped);
}

}  // namespace planish::io
