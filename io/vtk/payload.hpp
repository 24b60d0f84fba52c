// The binary arrays of VTK's XML files: blocks, each compressed by itself, so that all cores can work on one array.
#pragma once

#include <cstddef>
#include <ostream>
#include <span>
#include <string_view>
#include <vector>

#include "io/pieces.hpp"

namespace planish::io {

struct Compression {
  std::string_view name;
  std::size_t expansion;  ///< a bound on how far it can shrink data
  bool (*unpack)(std::string_view packed, std::span<char> values);
};

/// Null if there is none of this name.
const Compression* find_compression(std::string_view name);

struct PayloadFormat {
  bool base64 = true;
  bool swapped = false;
  std::size_t word = 4;  ///< bytes in each number of the header
  const Compression* compression = nullptr;
};

/// An array is measured from its header first, and unpacked once its size has been accepted.
struct Payload {
  struct Block {
    std::size_t packed;  ///< where it ends among the bytes of the body,
    std::size_t values;  ///< and among those of the values
  };

  std::string_view body{};          ///< as it is in the file
  std::vector<Block> ends{{0, 0}};  ///< after the start of the first block
  const char* fault = nullptr;
};

/// Measures the array at the start of `data`.
Payload measure_payload(std::string_view data, const PayloadFormat& format);

/// Writes the bytes of the values, in the file's order. Returns false if they are damaged.
bool unpack_payload(const Payload& payload, const PayloadFormat& format, Threads& threads, char* values);

/// As zlib and base64, with a header of 32-bit numbers.
void pack_payload(std::string_view values, Threads& threads, std::ostream& out);

}  // namespace planish::io
