#include "io/document.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <ostream>
#include <span>

#include "io/rewired.hpp"

namespace planish::io {
namespace {

/// The values that a column has now.
struct Present {
  const double* values = nullptr;  ///< null for a field that is carried
  int components = 0;
};

double to_mesh(const Column& column, double stored) { return column.size ? 1 / (stored * stored) : stored; }
double to_file(const Column& column, double value) { return column.size ? 1 / std::sqrt(value) : value; }

bool is_text(Storage storage) { return storage < Storage::float32; }

/// Decodes the number that starts the text, and returns its length.
std::size_t decode(const Column& column, std::string_view text, double& value) {
  switch (column.storage) {
    case Storage::float32:
      value = load<float>(text.data(), column.swapped);
      return sizeof(float);
    case Storage::float64:
      value = load<double>(text.data(), column.swapped);
      return sizeof(double);
    case Storage::byte:
      value = load<std::uint8_t>(text.data(), false);
      return 1;
    default:
      const std::size_t length = parse_real(text, value);
      if (column.storage == Storage::float_text) value = static_cast<float>(value);
      return length;
  }
}

void append_short(std::string& out, double value) {
  constexpr int most = 20;
  char text[most];
  std::to_chars_result end = std::to_chars(text, text + most, value, std::chars_format::general);
  for (int digits = 16; end.ec != std::errc(); --digits) {
    end = std::to_chars(text, text + most, value, std::chars_format::general, digits);
  }
  out.append(text, end.ptr);
}

void encode(const Column& column, double value, std::string& out) {
  const std::size_t start = out.size();
  switch (column.storage) {
    case Storage::float32:
      return store(out, static_cast<float>(value), column.swapped);
    case Storage::float64:
      return store(out, value, column.swapped);
    case Storage::byte:
      return store(out, static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0))), false);
    case Storage::whole_text:
      return append(out, std::llround(value));
    case Storage::float_text:
      append(out, static_cast<float>(value));
      break;
    case Storage::short_text:
      append_short(out, value);
      break;
    default:
      append(out, value);
  }
  // Before a separating comma, a whole number would look like one with a decimal comma.
  if (out.find_first_not_of("-0123456789", start) == std::string::npos) out += ".0";
}

std::vector<Present> present_values(const std::vector<Column>& columns, const Revision& revision) {
  std::map<std::pair<bool, std::string_view>, Present> by_name{{{false, ""}, {revision.mesh.points.data(), 3}}};
  for (const bool of_cells : {false, true}) {
    for (const Field& field : of_cells ? revision.cell_fields : revision.mesh.fields) {
      by_name.insert({{of_cells, field.name}, {field.values.data(), field.components}});
    }
  }
  std::vector<Present> present;
  present.reserve(columns.size());
  for (const Column& column : columns) present.push_back(by_name[{column.of_cells, column.field}]);
  return present;
}

}  // namespace

std::size_t Document::add_column(const Column& column) {
  if (columns_.size() > std::numeric_limits<std::uint16_t>::max()) file.fail("the file has more than 65535 fields");
  columns_.push_back(column);
  return columns_.size() - 1;
}

Placed Document::parse(Scanner& in, std::size_t column) const {
  const Column& kind = columns_[column];
  const std::string_view what = kind.of_cells        ? "an element's value"
                                : kind.field.empty() ? "a coordinate"
                                                     : "a node's value";
  if (is_text(kind.storage)) in.advance();
  const std::size_t position = in.position();
  double value = kind.storage == Storage::float32 ? in.number<float>(what)
                 : kind.storage == Storage::byte  ? static_cast<double>(in.number<std::uint8_t>(what))
                                                  : in.number<double>(what);
  if (kind.storage == Storage::float_text) value = static_cast<float>(value);
  if (kind.size && !(value > 0)) in.fail(cat("the edge length ", value, " is not positive"));
  return {to_mesh(kind, value), position};
}

void Document::close() {
  if (!std::ranges::is_sorted(slots_, {}, &Slot::position)) std::ranges::sort(slots_, {}, &Slot::position);
}

void Document::rewrite(const Revision& revision, Threads& threads, std::ostream& out) const {
  if (rewriter) return rewriter(file, revision, out);
  const std::string_view bytes = file.bytes;
  const std::vector<Present> present = present_values(columns_, revision);
  const Rewired rewired(bytes, triangles_, revision);
  // A piece runs from the first of its numbers to the next piece's. The cells after the last need no copy.
  const auto start_of = [&](std::size_t i) {
    if (i < slots_.size() || i == 0) return i == 0 ? 0 : slots_[i].position;
    double last = 0;
    return slots_.back().position + decode(columns_[slots_.back().column], bytes.substr(slots_.back().position), last);
  };
  const auto make = [&](std::size_t begin, std::size_t end, std::string& piece) {
    const auto add = [&](std::string_view text) { piece += text; };
    std::size_t copied = start_of(begin);
    for (const Slot& slot : std::span(slots_).subspan(begin, end - begin)) {
      const Column& column = columns_[slot.column];
      const auto [values, components] = present[slot.column];
      if (slot.component >= components) continue;
      const double value = values[std::size_t{slot.node} * components + slot.component];
      double old = 0;
      const std::size_t length = decode(column, bytes.substr(slot.position), old);
      if (value == to_mesh(column, old) || (std::isnan(value) && (column.skips_nan || std::isnan(old)))) continue;
      rewired.copy(copied, slot.position, add);
      encode(column, to_file(column, value), piece);
      copied = slot.position + length;
    }
    rewired.copy(copied, start_of(end), add);
  };
  const auto put = [&](std::string_view text) { out << text; };
  make_in_pieces(threads, slots_.size(), values_per_piece, make, put);
  rewired.copy(start_of(slots_.size()), bytes.size(), put);
}

}  // namespace planish::io
