#include "io/vtk/payload.hpp"

#include <array>
#include <cstdint>

#include "io/scanner.hpp"

namespace planish::io {
namespace {

constexpr unsigned not_base64 = 64;

constexpr std::array<std::uint8_t, 256> sextets = [] {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> table{};
  table.fill(not_base64);
  for (std::uint8_t i = 0; i < 64; ++i) table[static_cast<unsigned char>(alphabet[i])] = i;
  return table;
}();

unsigned sextet(char c) { return sextets[static_cast<unsigned char>(c)]; }

/// A run of bytes that is stored as it is, or as base64.
struct Run {
  std::string_view data;
  bool base64;

  [[nodiscard]] std::size_t stored(std::size_t bytes) const { return base64 ? (bytes + 2) / 3 * 4 : bytes; }

  [[nodiscard]] bool holds(std::size_t bytes) const {
    if (bytes > data.size() || stored(bytes) > data.size()) return false;
    if (!base64) return true;
    const std::size_t used = (4 * bytes + 2) / 3;
    unsigned seen = 0;
    for (const char c : data.substr(0, used)) seen |= sextet(c);
    for (const char c : data.substr(used, stored(bytes) - used)) seen |= c == '=' ? 0 : sextet(c);
    return seen < not_base64;
  }

  [[nodiscard]] char byte(std::size_t i) const {
    if (!base64) return data[i];
    const std::size_t at = i / 3 * 4 + i % 3;
    return static_cast<char>((sextet(data[at]) << 6U | sextet(data[at + 1])) >> (4 - 2 * (i % 3)));
  }

  [[nodiscard]] std::uint64_t number(std::size_t index, const PayloadFormat& format) const {
    char raw[8] = {};
    for (std::size_t i = 0; i < format.word; ++i) raw[i] = byte(index * format.word + i);
    return format.word == 4 ? load<std::uint32_t>(raw, format.swapped) : load<std::uint64_t>(raw, format.swapped);
  }
};

constexpr Payload cut_short{{}, 0, "is cut short or damaged: its header promises more data than there is"};

/// The header is the number of blocks, their size, the last one's size (0 if it is full), and each one's stored size.
Payload measure_blocks(const Run& header, const PayloadFormat& format) {
  const std::uint64_t blocks = header.number(0, format);
  if (blocks == 0) return {};
  if (blocks > header.data.size() || !header.holds((3 + blocks) * format.word)) return cut_short;
  const std::uint64_t full = header.number(1, format);
  const std::uint64_t last = header.number(2, format);
  if (last > full) return {{}, 0, "has a damaged header (is header_type right?)"};
  std::size_t stored = 0;
  std::size_t decoded = 0;
  for (std::uint64_t block = 0; block < blocks; ++block) {
    const std::uint64_t size = header.number(3 + block, format);
    const std::uint64_t expanded = block + 1 == blocks && last != 0 ? last : full;
    if (size > header.data.size() - stored) return cut_short;
    if (expanded > size * format.expansion) return {{}, 0, "claims more data than its compressed size can hold"};
    stored += size;
    decoded += expanded;
  }
  const std::size_t start = header.stored((3 + blocks) * format.word);
  const Run body{header.data.substr(start), format.base64};
  if (!body.holds(stored)) return cut_short;
  return {header.data.substr(0, start + body.stored(stored)), decoded};
}

}  // namespace

Payload measure_payload(std::string_view data, const PayloadFormat& format) {
  const Run run{data, format.base64};
  if (!run.holds(format.word)) return cut_short;
  if (format.expansion != 0) return measure_blocks(run, format);
  const std::uint64_t bytes = run.number(0, format);
  if (bytes > data.size() || !run.holds(format.word + bytes)) return cut_short;
  return {data.substr(0, run.stored(format.word + bytes)), bytes};
}

}  // namespace planish::io
