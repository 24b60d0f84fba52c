// Turns bytes into numbers and words, so that every format is equally tolerant of line ends,
// tabs, comments and Fortran exponents, and every error names its place.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/text.hpp"

namespace planish::io {

/// Reads a value from unaligned bytes, which are in the other byte order if `swapped`.
template <class T>
T load(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> raw{};
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (swapped) std::reverse(raw.begin(), raw.end());
  T value;
  std::memcpy(&value, raw.data(), sizeof(T));
  return value;
}

template <class T>
void store(std::string& out, T value, bool swapped) {
  std::array<char, sizeof(T)> raw{};
  std::memcpy(raw.data(), &value, sizeof(T));
  if (swapped) std::reverse(raw.begin(), raw.end());
  out.append(raw.data(), raw.size());
}

/// Parses a real number as C or Fortran writes it. Returns its length, or 0 if the text does not start with one.
std::size_t parse_real(std::string_view text, double& value);

struct Syntax {
  std::string_view comments{};    ///< characters that start a comment, which runs to the end of the line
  std::string_view separators{};  ///< characters that count as blanks
  bool by_line = false;           ///< a record is a line: only `next_line` moves on to another
};

/// A cursor over a file's bytes. Each `what` names the thing expected, for the message if it is not there.
class Scanner {
 public:
  /// Starts after the byte order mark, if there is one.
  Scanner(std::string_view bytes, std::string file, const Syntax& syntax = {});

  bool by_line;
  bool binary = false;   ///< `number` reads bytes, not text
  bool swapped = false;  ///< the bytes are not in this machine's order

  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] std::size_t remaining() const { return bytes_.size() - at_; }
  [[nodiscard]] std::string_view rest() const { return bytes_.substr(at_); }
  void seek(std::size_t position) { at_ = std::min(position, bytes_.size()); }

  /// A copy whose errors nobody will read, so that they need not count lines; and such a copy at the first line end
  /// from a position on.
  [[nodiscard]] Scanner quiet() const;
  [[nodiscard]] Scanner at_line_end(std::size_t position) const;

  /// Throws FileError with the file's name and the current line, or the byte once binary data has been read.
  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails, saying what stands here instead.
  [[noreturn]] void expected(std::string_view what) const;

  /// Moves to the next word, on whichever line. False at the end of the file.
  bool more() {
    while (at_ < bytes_.size() && kind() != Kind::word) {
      if (kind() == Kind::comment) {
        skip_to_line_end();
      } else {
        ++at_;
      }
    }
    return at_ < bytes_.size();
  }
  /// Moves to the next word of this line. False if there is none.
  bool more_on_line() {
    while (at_ < bytes_.size() && kind() == Kind::blank) ++at_;
    return at_ < bytes_.size() && kind() == Kind::word;
  }
  /// Moves to where the next number or word of this record would start.
  bool advance() { return by_line ? more_on_line() : more(); }
  /// Leaves the rest of this line and moves to the next word. False at the end of the file.
  bool next_line() {
    skip_to_line_end();
    return more();
  }
  /// The rest of this line. Moves past exactly one line end.
  std::string_view line();

  /// The next word, or nothing.
  std::string_view word();
  std::string_view peek();
  /// Takes the next word if it is this one, in any letter case.
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);
  /// Whether the next word starts like a number.
  bool at_number();

  std::int64_t integer(std::string_view what) {
    advance();
    std::size_t end = at_;
    std::uint64_t value = 0;
    for (; end < bytes_.size() && is_digit(bytes_[end]); ++end) value = value * 10 + (bytes_[end] - '0');
    if (end == at_ || end - at_ > 18 || !ends_word(end)) return unusual_integer(what);
    at_ = end;
    return static_cast<std::int64_t>(value);
  }
  double real(std::string_view what);

  std::string_view take(std::size_t count, std::string_view what) {
    counts_lines_ = false;
    if (count > remaining()) fail(cat("the file ends inside ", what));
    at_ += count;
    return {bytes_.data() + at_ - count, count};
  }
  /// A number as text or, if `binary`, as the bytes of a T.
  template <class T>
  auto number(std::string_view what) {
    if constexpr (std::is_integral_v<T>) {
      return binary ? static_cast<std::int64_t>(load<T>(take(sizeof(T), what).data(), swapped)) : integer(what);
    } else {
      return binary ? static_cast<double>(load<T>(take(sizeof(T), what).data(), swapped)) : real(what);
    }
  }

  /// Refuses a count of things, of at least `least_bytes` each, that the rest of the file could not hold.
  [[nodiscard]] std::size_t checked(std::int64_t count, std::size_t least_bytes, std::string_view things) const;
  /// Reads such a count as text.
  std::size_t count(std::size_t least_bytes, std::string_view things);

 private:
  enum class Kind : std::uint8_t { word, blank, line_end, comment };

  [[nodiscard]] Kind kind() const { return kinds_[static_cast<unsigned char>(bytes_[at_])]; }
  [[nodiscard]] bool ends_word(std::size_t at) const {
    return at == bytes_.size() || kinds_[static_cast<unsigned char>(bytes_[at])] != Kind::word;
  }
  [[nodiscard]] std::string_view word_here() const;

  void skip_to_line_end() {
    if (at_ < bytes_.size() && kind() != Kind::line_end) at_ = line_end();
  }
  [[nodiscard]] std::size_t line_end() const;
  std::int64_t unusual_integer(std::string_view what);
  void refuse_decimal_comma() const;

  std::string_view bytes_;
  std::string file_;
  std::size_t at_ = 0;
  bool counts_lines_ = true;
  std::array<Kind, 256> kinds_{};
};

}  // namespace planish::io
