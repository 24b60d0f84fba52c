#include "io/scanner.hpp"

#include <cmath>
#include <limits>

#include "planish/error.hpp"

namespace planish::io {
namespace {

constexpr char dos_end_of_file = '\x1a';

/// The end of the exponent at `at` that only Fortran writes: "D-07", or "-107" with no letter. `at` if there is none.
std::size_t fortran_exponent_end(std::string_view text, std::size_t at) {
  std::size_t end = at;
  if (end < text.size() && lower(text[end]) == 'd') ++end;
  const bool letter = end > at;
  if (end < text.size() && (text[end] == '-' || text[end] == '+')) ++end;
  const std::size_t digits = end;
  while (end < text.size() && is_digit(text[end])) ++end;
  if (letter) return end > digits ? end : at;
  const bool bare = digits > at && end == digits + 3 && text.substr(0, at).find('.') != std::string_view::npos;
  return bare ? end : at;
}

}  // namespace

std::size_t parse_real(std::string_view text, double& value) {
  const std::size_t plus = text.size() > 1 && text[0] == '+' && text[1] != '-' ? 1 : 0;
  const auto [stop, error] = std::from_chars(text.data() + plus, text.data() + text.size(), value);
  if (error == std::errc::invalid_argument) return 0;
  const auto length = static_cast<std::size_t>(stop - text.data());
  if (error == std::errc::result_out_of_range) {
    const std::size_t minus = text.substr(0, length).rfind('-');
    const bool tiny = minus != std::string_view::npos && minus > 0;
    value = (tiny ? 0.0 : std::numeric_limits<double>::infinity()) * (text[0] == '-' ? -1 : 1);
  }
  if (length == text.size() || is_space(text[length])) return length;
  const std::size_t end = fortran_exponent_end(text, length);
  const std::string_view mantissa = text.substr(0, length);
  if (end == length || mantissa.find_first_of("eEnN") != std::string_view::npos) return length;
  const std::size_t exponent = length + (is_letter(text[length]) ? 1 : 0);
  parse_real(cat(mantissa, 'e', text.substr(exponent, end - exponent)), value);
  return end;
}

Scanner::Scanner(std::string_view bytes, std::string file, const Syntax& syntax)
    : by_line(syntax.by_line), bytes_(bytes), file_(std::move(file)) {
  const auto mark = [&](std::string_view characters, Kind kind) {
    for (const char c : characters) kinds_[static_cast<unsigned char>(c)] = kind;
  };
  mark(" \t\v\f", Kind::blank);
  mark({&dos_end_of_file, 1}, Kind::blank);
  mark(syntax.separators, Kind::blank);
  mark("\r\n", Kind::line_end);
  mark(syntax.comments, Kind::comment);
  if (bytes.starts_with("\xEF\xBB\xBF")) at_ = 3;
}

Scanner Scanner::quiet() const {
  Scanner copy = *this;
  copy.counts_lines_ = false;
  return copy;
}

Scanner Scanner::at_line_end(std::size_t position) const {
  Scanner copy = quiet();
  copy.seek(position);
  copy.skip_to_line_end();
  return copy;
}

void Scanner::fail(std::string_view cause) const {
  if (!counts_lines_) throw FileError(cat(file_, ": byte ", at_, ": ", cause));
  const std::string_view before = bytes_.substr(0, at_);
  const auto ends = [&](char c) { return std::count(before.begin(), before.end(), c); };
  throw FileError(cat(file_, ": line ", std::max(ends('\n'), ends('\r')) + 1, ": ", cause));
}

void Scanner::expected(std::string_view what) const {
  if (at_ == bytes_.size()) fail(cat("the file ends where ", what, " should be"));
  if (kind() != Kind::word) fail(cat("the line ends where ", what, " should be"));
  refuse_decimal_comma();
  fail(cat("expected ", what, ", found ", quote(word_here())));
}

void Scanner::refuse_decimal_comma() const {
  std::string_view text = rest();
  text = text.substr(0, std::find_if(text.begin(), text.end(), is_space) - text.begin());
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || text.find('.') != std::string_view::npos) return;
  std::string with_point(text);
  with_point[comma] = '.';
  double value = 0;
  if (comma + 1 < text.size() && parse_real(with_point, value) == text.size()) {
    fail(cat(quote(text), " seems to have a decimal comma; write numbers with a decimal point"));
  }
}

std::size_t Scanner::line_end() const {
  // A window at a time, or a file with only one kind of line end would be searched to its end for the other.
  constexpr std::size_t window = 128;
  for (std::size_t at = at_; at < bytes_.size(); at += window) {
    const std::string_view part = bytes_.substr(at, window);
    const std::size_t feed = part.find('\n');
    const std::size_t end = std::min(feed, part.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return at + end;
  }
  return bytes_.size();
}

std::string_view Scanner::line() {
  const std::size_t start = at_;
  skip_to_line_end();
  const std::string_view text = bytes_.substr(start, at_ - start);
  seek(at_ + (rest().starts_with("\r\n") ? 2 : 1));
  return text;
}

std::string_view Scanner::word_here() const {
  std::size_t end = at_;
  while (!ends_word(end)) ++end;
  return bytes_.substr(at_, end - at_);
}

std::string_view Scanner::peek() {
  advance();
  return word_here();
}

std::string_view Scanner::word() {
  const std::string_view text = peek();
  at_ += text.size();
  return text;
}

bool Scanner::accept(std::string_view keyword) {
  const bool found = same(peek(), keyword);
  if (found) at_ += keyword.size();
  return found;
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) expected(keyword);
}

bool Scanner::at_number() {
  if (!advance()) return false;
  const char c = bytes_[at_];
  return is_digit(c) || c == '-' || c == '+' || c == '.';
}

std::int64_t Scanner::unusual_integer(std::string_view what) {
  const std::string_view text = word_here();
  const char* end = text.data() + text.size();
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) {
    // Scripts often print whole numbers as "3.0" or "3.000e+00".
    double whole = 0.5;
    if (parse_real(text, whole) != text.size() || whole != std::floor(whole) || std::abs(whole) > 0x1p53) {
      expected(what);
    }
    value = static_cast<std::int64_t>(whole);
  }
  at_ += text.size();
  return value;
}

double Scanner::real(std::string_view what) {
  double value = 0;
  const std::size_t end = advance() ? at_ + parse_real(rest(), value) : at_;
  if (end == at_ || !ends_word(end)) expected(what);
  // Where commas separate numbers, a pair like "1,5" that stands between blanks is still ambiguous.
  if (end < bytes_.size() && bytes_[end] == ',' && at_ > 0 && is_space(bytes_[at_ - 1])) refuse_decimal_comma();
  at_ = end;
  return value;
}

std::size_t Scanner::checked(std::int64_t count, std::size_t least_bytes, std::string_view things) const {
  if (count < 0) fail(cat("the number of ", things, " is negative: ", count));
  // The last thing needs no separator after it.
  if (least_bytes != 0 && static_cast<std::uint64_t>(count) > (remaining() + 1) / least_bytes) {
    fail(cat(count, ' ', things, " cannot fit in the ", remaining(),
             " bytes that are left: the count is wrong or the file is cut short"));
  }
  return static_cast<std::size_t>(count);
}

std::size_t Scanner::count(std::size_t least_bytes, std::string_view things) {
  return checked(integer(cat("the number of ", things)), least_bytes, things);
}

}  // namespace planish::io
