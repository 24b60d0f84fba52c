#include "io/vtk/payload.hpp"

#include <libdeflate.h>
#include <vtkBase64Utilities.h>
#include <vtkLZ4DataCompressor.h>
#include <vtkLZMADataCompressor.h>
#include <vtkNew.h>

#include <atomic>
#include <memory>

#include "io/memory.hpp"
#include "io/scanner.hpp"
#include "io/vtk/support.hpp"

namespace planish::io {
namespace {

/// With what it is packed into, a block fits in a core's cache.
constexpr std::size_t block_bytes = std::size_t{1} << 17U;

const unsigned char* unsigned_bytes(const char* bytes) { return reinterpret_cast<const unsigned char*>(bytes); }
unsigned char* unsigned_bytes(char* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

template <class T>
auto owned(T* made, void (*free)(T*)) {
  if (made == nullptr) throw std::bad_alloc();
  return std::unique_ptr<T, void (*)(T*)>(made, free);
}

/// libdeflate takes less than half the time of VTK's zlib.
bool inflate(std::string_view packed, std::span<char> values) {
  const auto codec = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return libdeflate_zlib_decompress(codec.get(), packed.data(), packed.size(), values.data(), values.size(), nullptr) ==
         LIBDEFLATE_SUCCESS;
}

template <class Compressor>
bool unpack_with(std::string_view packed, std::span<char> values) {
  const vtkNew<Compressor> codec;
  const vtkNew<Messages> messages;
  messages->watch(codec);
  const std::size_t found =
      codec->Uncompress(unsigned_bytes(packed.data()), packed.size(), unsigned_bytes(values.data()), values.size());
  return found == values.size() && messages->first.empty();
}

constexpr Compression compressions[] = {{"vtkZLibDataCompressor", 1040, inflate},
                                        {"vtkLZ4DataCompressor", 260, unpack_with<vtkLZ4DataCompressor>},
                                        {"vtkLZMADataCompressor", 7100, unpack_with<vtkLZMADataCompressor>}};

/// A run of bytes that is stored as it is, or as base64.
struct Run {
  std::string_view data;
  bool base64;

  /// The characters of base64 that come before the padding.
  static std::size_t digits(std::size_t bytes) { return (4 * bytes + 2) / 3; }
  [[nodiscard]] std::size_t stored(std::size_t bytes) const { return base64 ? (bytes + 2) / 3 * 4 : bytes; }
  [[nodiscard]] bool holds(std::size_t bytes) const { return bytes <= data.size() && stored(bytes) <= data.size(); }

  /// The bytes from `begin` to `end`, or nothing if they are not all there. They may lie in `room`.
  std::optional<std::string_view> part(std::size_t begin, std::size_t end, std::string& room) const {
    if (!holds(end)) return std::nullopt;
    if (!base64) return data.substr(begin, end - begin);
    const std::string_view text = data.substr(begin / 3 * 4);
    room.resize(end - begin / 3 * 3);
    const std::size_t found = vtkBase64Utilities::DecodeSafely(unsigned_bytes(text.data()), stored(room.size()),
                                                               unsigned_bytes(room.data()), room.size());
    // VTK's decoder would take padding that comes too soon for zeros.
    if (found != room.size() || text.substr(0, digits(found)).find('=') != std::string_view::npos) return std::nullopt;
    return std::string_view(room).substr(begin % 3);
  }
};

std::uint64_t number(std::string_view header, std::size_t index, const PayloadFormat& format) {
  const char* bytes = header.data() + index * format.word;
  return format.word == 4 ? load<std::uint32_t>(bytes, format.swapped) : load<std::uint64_t>(bytes, format.swapped);
}

constexpr const char* cut_short = "is cut short or damaged: its header promises more data than there is";

/// The header is the number of blocks, their size, the last one's size (0 if it is full), and each one's stored size.
Payload measure_blocks(const Run& run, std::size_t blocks, const PayloadFormat& format) {
  std::string room;
  const auto header = run.part(0, (3 + blocks) * format.word, room);
  if (!header) return {.fault = cut_short};
  const std::uint64_t full = number(*header, 1, format);
  const std::uint64_t last = number(*header, 2, format);
  if (last > full) return {.fault = "has a damaged header (is header_type right?)"};
  Payload payload{run.data.substr(run.stored(header->size()))};
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::uint64_t packed = number(*header, 3 + block, format);
    const std::uint64_t values = block + 1 == blocks && last != 0 ? last : full;
    const Payload::Block start = payload.ends.back();
    if (packed > run.data.size() - start.packed) return {.fault = cut_short};
    if (values > packed * format.compression->expansion) {
      return {.fault = "claims more data than its compressed size can hold"};
    }
    payload.ends.push_back({start.packed + packed, start.values + values});
  }
  return payload;
}

/// The header is the number of bytes. Some writers encode it on its own, so that padding follows it.
Payload measure_plain(const Run& run, std::size_t bytes, const PayloadFormat& format) {
  const bool apart = run.base64 && run.data[Run::digits(format.word)] == '=';
  const std::size_t skip = apart ? 0 : format.word;
  Payload payload{run.data.substr(apart ? run.stored(format.word) : 0), {}};
  for (std::size_t end = 0; end < bytes; end += block_bytes) payload.ends.push_back({skip + end, end});
  payload.ends.push_back({skip + bytes, bytes});
  return payload;
}

void write_base64(std::string_view bytes, Threads& threads, std::ostream& out) {
  const auto encode = [&](std::size_t begin, std::size_t end, std::string& text) {
    text.resize(Run{{}, true}.stored(end - begin));
    vtkBase64Utilities::Encode(unsigned_bytes(bytes.data() + begin), end - begin, unsigned_bytes(text.data()));
  };
  make_in_pieces(threads, bytes.size(), block_bytes / 3 * 3, encode, [&](std::string_view text) { out << text; });
}

}  // namespace

const Compression* find_compression(std::string_view name) {
  const auto* found = std::ranges::find(compressions, name, &Compression::name);
  return found != std::end(compressions) ? found : nullptr;
}

Payload measure_payload(std::string_view data, const PayloadFormat& format) {
  const Run run{data, format.base64};
  std::string room;
  const auto header = run.part(0, format.word, room);
  if (!header) return {.fault = cut_short};
  const std::uint64_t count = number(*header, 0, format);  // of blocks, or of bytes
  if (count == 0) return {};
  if (count > data.size()) return {.fault = cut_short};
  Payload payload = (format.compression != nullptr ? measure_blocks : measure_plain)(run, count, format);
  if (!Run{payload.body, format.base64}.holds(payload.ends.back().packed)) payload.fault = cut_short;
  return payload;
}

bool unpack_payload(const Payload& payload, const PayloadFormat& format, Threads& threads, char* values) {
  std::atomic<bool> whole = true;
  for_each_index(threads, payload.ends.size() - 1, [&](std::size_t block) {
    const auto [begin, end] = std::pair(payload.ends[block], payload.ends[block + 1]);
    const std::span<char> to(values + begin.values, values + end.values);
    std::string room;
    const auto packed = Run{payload.body, format.base64}.part(begin.packed, end.packed, room);
    if (packed && format.compression == nullptr) return void(packed->copy(to.data(), to.size()));
    if (!packed || !format.compression->unpack(*packed, to)) whole = false;
  });
  return whole;
}

void pack_payload(std::string_view values, Threads& threads, std::ostream& out) {
  const auto deflate = [&](std::size_t begin, std::size_t end, std::string& block) {
    const auto codec = owned(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    block.resize(libdeflate_zlib_compress_bound(codec.get(), end - begin));
    block.resize(libdeflate_zlib_compress(codec.get(), &values[begin], end - begin, block.data(), block.size()));
  };
  std::string header;
  const auto add_to_header = [&](std::size_t count) { store(header, static_cast<std::uint32_t>(count), false); };
  add_to_header((values.size() + block_bytes - 1) / block_bytes);
  add_to_header(block_bytes);
  add_to_header(values.size() % block_bytes);
  std::string packed;
  make_room(packed, values.size());
  make_in_pieces(threads, values.size(), block_bytes, deflate, [&](std::string_view block) {
    add_to_header(block.size());
    packed += block;
  });
  write_base64(header, threads, out);
  write_base64(packed, threads, out);
}

}  // namespace planish::io
