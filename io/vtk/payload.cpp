#include "io/vtk/payload.hpp"

#include <vtkBase64Utilities.h>
#include <vtkDataCompressor.h>

#include <cstdint>

#include "io/memory.hpp"
#include "io/scanner.hpp"

namespace planish::io {
namespace {

const unsigned char* unsigned_bytes(const char* bytes) { return reinterpret_cast<const unsigned char*>(bytes); }
unsigned char* unsigned_bytes(char* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

std::string zeros(std::size_t count) {
  std::string bytes;
  make_room(bytes, count);
  bytes.resize(count);
  return bytes;
}

/// A run of bytes that is stored as it is, or as base64.
struct Run {
  std::string_view data;
  bool base64;

  /// The characters of base64 that come before the padding.
  static std::size_t digits(std::size_t bytes) { return (4 * bytes + 2) / 3; }
  [[nodiscard]] std::size_t stored(std::size_t bytes) const { return base64 ? (bytes + 2) / 3 * 4 : bytes; }
  [[nodiscard]] bool holds(std::size_t bytes) const { return bytes <= data.size() && stored(bytes) <= data.size(); }

  /// The first bytes, or nothing if there are fewer.
  [[nodiscard]] std::optional<std::string> first(std::size_t count) const {
    if (!holds(count)) return std::nullopt;
    std::string bytes = zeros(count);
    // VTK's decoder would take padding that comes too soon for zeros.
    const std::size_t padding = base64 ? data.substr(0, digits(count)).find('=') : std::string_view::npos;
    const std::size_t found = base64 ? vtkBase64Utilities::DecodeSafely(unsigned_bytes(data.data()), stored(count),
                                                                        unsigned_bytes(bytes.data()), count)
                                     : data.copy(bytes.data(), count);
    if (found != count || padding != std::string_view::npos) return std::nullopt;
    return bytes;
  }
};

std::uint64_t number(const std::string& header, std::size_t index, const PayloadFormat& format) {
  const char* bytes = header.data() + index * format.word;
  return format.word == 4 ? load<std::uint32_t>(bytes, format.swapped) : load<std::uint64_t>(bytes, format.swapped);
}

constexpr const char* cut_short = "is cut short or damaged: its header promises more data than there is";

/// The header is the number of blocks, their size, the last one's size (0 if it is full), and each one's stored size.
Payload measure_blocks(const Run& run, std::size_t blocks, const PayloadFormat& format) {
  const std::optional<std::string> header = run.first((3 + blocks) * format.word);
  if (!header) return {.fault = cut_short};
  const std::uint64_t full = number(*header, 1, format);
  const std::uint64_t last = number(*header, 2, format);
  if (last > full) return {.fault = "has a damaged header (is header_type right?)"};
  Payload payload;
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::uint64_t packed = number(*header, 3 + block, format);
    const std::uint64_t unpacked = block + 1 == blocks && last != 0 ? last : full;
    if (packed > run.data.size() - payload.packed) return {.fault = cut_short};
    if (unpacked > packed * format.expansion) return {.fault = "claims more data than its compressed size can hold"};
    payload.blocks.push_back({packed, unpacked});
    payload.packed += packed;
    payload.unpacked += unpacked;
  }
  payload.body = run.data.substr(run.stored(header->size()));
  return payload;
}

/// The header is the number of bytes. Some writers encode it on its own, so that padding follows it.
Payload measure_plain(const Run& run, std::size_t bytes, const PayloadFormat& format) {
  const bool apart = run.base64 && run.data[Run::digits(format.word)] == '=';
  return {.body = run.data.substr(apart ? run.stored(format.word) : 0),
          .skip = apart ? 0 : format.word,
          .packed = bytes,
          .unpacked = bytes};
}

}  // namespace

Payload measure_payload(std::string_view data, const PayloadFormat& format) {
  const Run run{data, format.base64};
  const std::optional<std::string> header = run.first(format.word);
  if (!header) return {.fault = cut_short};
  const std::uint64_t count = number(*header, 0, format);  // of blocks, or of bytes
  if (count == 0) return {};
  if (count > data.size()) return {.fault = cut_short};
  Payload payload = format.expansion != 0 ? measure_blocks(run, count, format) : measure_plain(run, count, format);
  if (!Run{payload.body, format.base64}.holds(payload.skip + payload.packed)) payload.fault = cut_short;
  return payload;
}

std::optional<std::string> unpack_payload(const Payload& payload, const PayloadFormat& format,
                                          vtkDataCompressor* compressor) {
  if (payload.unpacked == 0) return "";
  std::optional<std::string> packed = Run{payload.body, format.base64}.first(payload.skip + payload.packed);
  if (!packed) return std::nullopt;
  packed->erase(0, payload.skip);
  if (compressor == nullptr) return packed;
  std::string values = zeros(payload.unpacked);
  const unsigned char* from = unsigned_bytes(packed->data());
  unsigned char* to = unsigned_bytes(values.data());
  for (const Payload::Block& block : payload.blocks) {
    if (compressor->Uncompress(from, block.packed, to, block.unpacked) != block.unpacked) return std::nullopt;
    from += block.packed;
    to += block.unpacked;
  }
  return values;
}

}  // namespace planish::io
