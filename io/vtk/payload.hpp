// Measuring a binary array of a VTK XML file from its header, without decoding its values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace planish::io {

struct PayloadFormat {
  bool base64 = true;
  bool swapped = false;
  std::size_t word = 4;       ///< bytes in each number of the header
  std::size_t expansion = 0;  ///< the most that the compressor can shrink data; 0 if there is none
};

struct Payload {
  std::string_view stored;  ///< header and data, as they are in the file
  std::size_t decoded = 0;  ///< bytes of values
  const char* fault = nullptr;
};

/// Measures the array at the start of `data`.
Payload measure_payload(std::string_view data, const PayloadFormat& format);

}  // namespace planish::io
