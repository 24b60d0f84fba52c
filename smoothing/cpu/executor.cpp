#include "smoothing/cpu/executor.hpp"

#include <numeric>
#include <string>
#include <utility>

#include "planish/error.hpp"

namespace planish::detail {
namespace {

RangeMover* range_mover(std::string_view name) {
  for (const InstructionSet& set : instruction_sets()) {
    if (name.empty() || set.name == name) return set.move_range;
  }
  throw ArgumentError("this processor has no " + std::string(name));
}

/// A range cut into equal pieces, for algorithms that pass over it twice.
struct Pieces {
  std::size_t size;
  std::size_t count;

  Pieces(std::size_t length, const Threads& threads)
      : size(length),
        count(std::clamp<std::size_t>(length >> 15U, 1, threads.count() == 1 ? 1 : 4 * threads.count())) {}

  template <class Work>
  void each(Threads& threads, const Work& work) const {
    threads.split(count, 1, [&](std::size_t first, std::size_t last) {
      for (std::size_t piece = first; piece < last; ++piece)
        work(piece, size * piece / count, size * (piece + 1) / count);
    });
  }
};

}  // namespace

CpuExecutor::CpuExecutor(const MeshView& /*mesh*/, const Options& options, const Tuning& tuning)
    : seams(tuning.seams), threads_(options.threads), move_range_(range_mover(tuning.instruction_set)) {}

void CpuExecutor::fill_bytes(void* to, std::size_t bytes, int value) {
  if (bytes == 0) return;
  threads_.split(bytes, 1U << 20U, [=](std::size_t begin, std::size_t end) {
    std::memset(static_cast<char*>(to) + begin, value, end - begin);
  });
}

std::size_t CpuExecutor::scan(const Buffer<Slot>& values) {
  Slot* value = values.data();
  const Pieces pieces(values.size(), threads_);
  std::vector<Slot> starts(pieces.count);
  pieces.each(threads_, [&](std::size_t piece, std::size_t begin, std::size_t end) {
    starts[piece] = std::reduce(value + begin, value + end, Slot{0});
  });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Slot{0});
  pieces.each(threads_, [&](std::size_t piece, std::size_t begin, std::size_t end) {
    Slot sum = starts[piece];
    for (std::size_t i = begin; i < end; ++i) sum += std::exchange(value[i], sum);
  });
  return value[values.size() - 1];
}

// A radix sort, since the parallel sorts of oneTBB and of the standard library compare, and are several times slower.
void CpuExecutor::sort(Buffer<std::uint32_t>& keys, Buffer<Index>& values, int bits) {
  const int passes = (bits + 10) / 11;
  const int digit_bits = (bits + passes - 1) / passes;
  const std::uint32_t digits = 1U << digit_bits;
  const Pieces pieces(keys.size(), threads_);
  Buffer<std::uint32_t> other_keys(keys.size());
  Buffer<Index> other_values(keys.size());
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const std::uint32_t* key = keys.data();
    const Index* value = values.data();
    std::vector<std::vector<Slot>> places(pieces.count, std::vector<Slot>(digits));
    pieces.each(threads_, [&](std::size_t piece, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) ++places[piece][key[i] >> shift & (digits - 1)];
    });
    Slot sum = 0;
    for (std::uint32_t digit = 0; digit < digits; ++digit) {
      for (std::vector<Slot>& place : places) sum += std::exchange(place[digit], sum);
    }
    pieces.each(threads_, [&, shift, digits](std::size_t piece, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Slot to = places[piece][key[i] >> shift & (digits - 1)]++;
        other_keys.data()[to] = key[i];
        other_values.data()[to] = value[i];
      }
    });
    std::swap(keys, other_keys);
    std::swap(values, other_values);
  }
}

void CpuExecutor::move_nodes(const Scene& scene, const Pass& pass, const NodeRange& range) {
  constexpr std::size_t nodes_per_task = 256;  // some tens of microseconds, which repays waking a thread
  threads_.split(range.end - range.begin, nodes_per_task, [&](std::size_t begin, std::size_t end) {
    move_range_(scene, pass,
                {range.begin + static_cast<Index>(begin), range.begin + static_cast<Index>(end), range.kernels});
  });
}

}  // namespace planish::detail
