// A binary array of a VTK XML file: measured from its header first, and unpacked once its size has been accepted.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

class vtkDataCompressor;

namespace planish::io {

struct PayloadFormat {
  bool base64 = true;
  bool swapped = false;
  std::size_t word = 4;       ///< bytes in each number of the header
  std::size_t expansion = 0;  ///< the most that the compressor can shrink data; 0 if there is none
};

struct Payload {
  struct Block {
    std::size_t packed;
    std::size_t unpacked;
  };

  std::string_view body{};      ///< as it is in the file
  std::size_t skip = 0;         ///< bytes at the start of the body that are the header
  std::size_t packed = 0;       ///< bytes after those
  std::size_t unpacked = 0;     ///< bytes of values
  std::vector<Block> blocks{};  ///< of a compressed array
  const char* fault = nullptr;
};

/// Measures the array at the start of `data`.
Payload measure_payload(std::string_view data, const PayloadFormat& format);

/// The bytes of the values, in the file's order, or nothing if they are damaged. The compressor may be null.
std::optional<std::string> unpack_payload(const Payload& payload, const PayloadFormat& format,
                                          vtkDataCompressor* compressor);

}  // namespace planish::io
