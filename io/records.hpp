// Reading a long list of text records on all cores, with the results and the errors of reading it in order.
//
// Threads start at line ends further on, on the guess that a record starts there. Each reads one record past its piece.
// If that ends where the next thread's first did, the guess was right. All else is left to the calling thread.
#pragma once

#include <limits>
#include <utility>

#include "io/pieces.hpp"
#include "io/scanner.hpp"
#include "planish/error.hpp"

namespace planish::io {

/// As the count of a list: it runs to the end of the text.
inline constexpr std::size_t to_the_end = std::numeric_limits<std::size_t>::max();

namespace reading_ahead {

/// These are read in order before each round, and tell how long a record is. So a short list takes no threads.
inline constexpr std::size_t sampled_records = 64;
/// The records of a piece stay in its thread's cache, and a round has enough pieces to keep all threads busy.
inline constexpr std::size_t piece_bytes = std::size_t{1} << 17U;
inline constexpr std::size_t pieces_per_thread = 4;

template <class Record>
struct alignas(64) Piece {
  std::size_t begin = 0;  ///< where the record before the first ends
  std::size_t end = 0;
  std::vector<Record> records;

  /// Reads the records that start from about `first` to about `last`, up to any fault.
  template <class Read>
  void fill(const Scanner& from, std::size_t first, std::size_t last, const Read& read) {
    Scanner in = from.at_line_end(last);
    records.clear();
    begin = end = 0;
    if (!in.more()) return;
    last = in.position();
    in = first == from.position() ? from.quiet() : from.at_line_end(first);
    try {
      if (first != from.position()) read(in);
      for (begin = end = in.position(); end <= last; end = in.position()) {
        records.push_back(read(in));
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): if the list goes on, the calling thread meets it too
    }
  }
};

}  // namespace reading_ahead

/// Calls use(read(in, index)) for each record. In text, `read` must move on, change nothing else, and take the index
/// only for its messages.
template <class Read, class Use>
void read_records(Scanner& in, Threads& threads, std::size_t count, const Read& read, const Use& use) {
  using namespace reading_ahead;
  std::vector<Piece<decltype(read(in, count))>> pieces;
  bool ahead = !in.binary && threads.count() > 1;
  for (std::size_t done = 0;;) {
    const std::size_t start = in.position();
    for (std::size_t i = 0; i < sampled_records || !ahead; ++i) {
      if (count == to_the_end ? !in.more() : done == count) return;
      use(read(in, done++));
    }
    const std::size_t record_bytes = (in.position() - start) / sampled_records;
    const std::size_t bytes = std::min(in.remaining(), std::min(count - done, in.remaining()) * record_bytes);
    pieces.resize(std::min(bytes / piece_bytes, pieces_per_thread * threads.count()));
    ahead = pieces.size() > 1;
    if (!ahead) continue;
    for_each_index(threads, pieces.size(), [&](std::size_t i) {
      const std::size_t first = in.position() + i * piece_bytes;
      pieces[i].fill(in, first, first + piece_bytes, [&](Scanner& from) { return read(from, done); });
    });
    for (const auto& piece : pieces) {
      ahead = ahead && piece.begin == in.position() && piece.records.size() <= count - done;
      if (!ahead) break;
      for (const auto& record : piece.records) use(record);
      done += piece.records.size();
      in.seek(piece.end);
    }
  }
}

}  // namespace planish::io
