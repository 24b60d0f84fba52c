// The 2dm files of SMS, TUFLOW, AdH and BASEMENT: a card a line, in any order. Unknown cards are a model's own.
#include <cmath>
#include <limits>

#include "io/native/builder.hpp"

namespace planish::io {
namespace {

constexpr Syntax syntax{.comments = "#!", .by_line = true};

/// Each becomes an array of all the elements, so one long line must not be able to ask for thousands.
constexpr std::size_t most_materials = 32;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// Returns where each run of other cards has its first and its last, for a second pass.
std::vector<std::pair<std::size_t, std::size_t>> read_nodes(Scanner& in, Builder& builder) {
  Document& document = builder.document();
  builder.expect_nodes(in, 0, document);
  const std::size_t column = builder.add_field(document, "depth", 1);
  std::vector<double>& depth = builder.extras.fields.back().values;
  std::vector<std::pair<std::size_t, std::size_t>> others;
  bool in_run = false;
  for (bool more = in.more(); more; more = in.next_line()) {
    const bool node = lower(in.rest()[0]) == 'n' && in.accept("ND");
    if (node) {
      make_room(builder.mesh.points, 3);
      make_room(depth, 1);
      builder.node_numbers.add(in.integer("a node's number"));
      builder.read_point(in, 2);
      depth.push_back(document.read(in, column, depth.size(), 0));
    } else {
      if (!in_run) others.emplace_back(in.position(), 0);
      others.back().second = in.position();
    }
    in_run = !node;
  }
  builder.close_nodes(in);
  return others;
}

class Cards {
 public:
  Cards(Scanner& in, Builder& builder) : in_(in), builder_(builder) {}

  void read() {
    const std::string_view card = in_.word();
    if (same(card, "E3T")) return element(3);
    if (same(card, "E4Q")) return element(4);
    if (same(card, "E2L")) return element(2);
    if (same(card, "NS")) return node_string();
    for (const std::string_view curved : {"E3L", "E6T", "E8Q", "E9Q"}) {
      if (!same(card, curved)) continue;
      in_.fail(refusal(cat("element ", in_.integer("an element's number")), curved, Unsupported::high_order));
    }
  }

  void finish() const {
    if (!string_.empty()) in_.fail("the last node string has no end, which is a negative number");
    for (Field& column : builder_.extras.cell_fields) {
      column.values.resize(builder_.element_count(), no_value);
      std::vector<double> given = column.values;
      std::erase_if(given, [](double value) { return std::isnan(value); });
      if (std::ranges::adjacent_find(given, std::not_equal_to()) == given.end()) continue;
      warn(builder_.mesh, Code::not_resampled,
           cat("the elements keep their values in the column ", quote(column.name), ", even where they move"));
    }
  }

 private:
  void element(std::size_t size) {
    const std::int64_t id = in_.integer("an element's number");
    const Cell cell = builder_.read_cell(in_, size);
    const bool tagged = in_.more_on_line();
    if (!tagged && had_material_ && in_.remaining() == 0) in_.expected("a material");
    had_material_ = tagged;
    builder_.add_cell(id, cell, {tagged ? material() : 0});
    further_columns();
  }

  /// More materials, or values such as BASEMENT's bed elevation.
  void further_columns() {
    std::vector<Field>& columns = builder_.extras.cell_fields;
    double value = 0;
    for (std::size_t i = 0; in_.at_number() && parse_real(in_.peek(), value) == in_.peek().size(); ++i) {
      if (i + 1 == most_materials) in_.fail(cat("an element has more than ", most_materials, " materials"));
      if (i == columns.size()) columns.push_back({cat("material_", i + 2), 1, {}});
      columns[i].values.resize(builder_.element_count(), no_value);
      columns[i].values.back() = value;
      in_.word();
    }
  }

  /// Some models put an elevation in its place.
  std::int64_t material() {
    const std::string_view word = in_.peek();
    return std::all_of(word.begin(), word.end(), is_digit) ? in_.integer("a material") : to_tag(in_.real("a material"));
  }

  /// A string runs over any number of cards, up to a negative number. A name or a number may follow that.
  void node_string() {
    while (in_.more_on_line()) {
      const bool last = in_.rest()[0] == '-';
      in_.seek(in_.position() + (last ? 1 : 0));
      string_.push_back(builder_.node(in_, in_.integer("a node's number")));
      if (!last) continue;
      // Negative, so as not to be taken for the material of an E2L.
      const std::size_t first = builder_.element_count();
      builder_.add_string(string_, --strings_);
      name_string({first, builder_.element_count()});
      string_.clear();
      return;
    }
  }

  /// By the number after its end, or else by its place among the strings; and by the name after that.
  void name_string(ElementRun lines) {
    builder_.add_set(in_.at_number() ? std::string(in_.word()) : cat(-strings_), {lines});
    if (in_.more_on_line()) builder_.add_set(unquoted(Scanner(in_).line()), {lines});
  }

  Scanner& in_;
  Builder& builder_;
  std::vector<std::int32_t> string_;
  std::int64_t strings_ = 0;
  bool had_material_ = false;
};

}  // namespace

void read_sms_2dm(Builder& builder) {
  const InputFile& file = builder.document().file;
  Scanner in(file.bytes, file.name(), syntax);
  builder.name_tags({"region"});
  Cards cards(in, builder);
  for (const auto& [first, last] : read_nodes(in, builder)) {
    for (in.seek(first); in.position() <= last; in.next_line()) cards.read();
  }
  cards.finish();
  const std::size_t unused = builder.unused_nodes();
  if (unused == 0) return;
  in.seek(file.bytes.size());
  if (!file.ends_with_line_end()) in.fail(cat("the file is cut short: ", unused, " nodes are in no element"));
  warn(builder.mesh, Code::maybe_truncated, cat(unused, " nodes are in no element; the file may be cut short"));
}

}  // namespace planish::io
