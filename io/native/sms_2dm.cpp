// The 2dm files of SMS, TUFLOW, AdH and BASEMENT: a card a line, in any order. Unknown cards are a model's own.
#include <cmath>
#include <limits>
#include <optional>

#include "io/compare.hpp"
#include "io/native/builder.hpp"

namespace planish::io {
namespace {

constexpr Syntax syntax{.comments = "#!", .by_line = true};

/// Each becomes an array of all the elements, so one long line must not be able to ask for thousands.
constexpr std::size_t most_materials = 32;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// Second-order cells list their nodes all the way round, and then the centre.
constexpr std::pair<std::string_view, Shape> element_cards[] = {{"E3T", {3}},
                                                                {"E4Q", {4}},
                                                                {"E2L", {2}},
                                                                {"E3L", line3_in_a_row},
                                                                {"E6T", {6, 2, {0, 3, 1, 4, 2, 5}}},
                                                                {"E8Q", {8, 2, {0, 4, 1, 5, 2, 6, 3, 7}}},
                                                                {"E9Q", {9, 2, {0, 4, 1, 5, 2, 6, 3, 7, 8}}}};

/// A line in the first of two passes, which takes only the nodes.
struct NodeLine {
  std::size_t position;
  std::optional<Node> node{};
  Placed depth{};
};

/// Returns where the other cards start, and the number of lines from there to the last of them.
std::pair<std::size_t, std::size_t> read_nodes(Scanner& in, Builder& builder) {
  Document& document = builder.document();
  builder.expect_nodes(in, 0, document);
  const std::size_t column = builder.add_field(document, "depth", 1);
  std::vector<double>& depth = builder.extras.fields.back().values;
  const auto read = [&](Scanner& from, std::size_t /*index*/) {
    from.more();
    NodeLine line{from.position()};
    if (begins(from.rest(), "N") && from.accept("ND")) {
      line.node = builder.read_node(from, from.integer("a node's number"), 2);
      line.depth = document.parse(from, column);
    }
    from.next_line();
    return line;
  };
  std::size_t first = to_the_end;
  std::size_t lines = 0;
  std::size_t count = 0;
  read_records(in, builder.reading.threads, to_the_end, read, [&](const NodeLine& line) {
    if (!line.node) first = std::min(first, line.position);
    if (first != to_the_end) ++lines;
    if (!line.node) return void(count = lines);
    make_room(builder.mesh.points, 3);
    make_room(depth, 1);
    builder.add_node(*line.node);
    depth.push_back(document.note(line.depth, column, depth.size(), 0));
  });
  builder.close_nodes(in);
  return {first, count};
}

/// A line in the second pass. Only elements are many, so only they are read at once.
struct Card {
  std::size_t rest;  ///< where what has not been read starts
  std::optional<Element> element{};
  bool tagged = false;
  bool goes_on = true;
};

class Cards {
 public:
  Cards(Scanner in, Builder& builder) : in_(std::move(in)), builder_(builder) {}

  Card read(Scanner& in) const {
    in.more();
    Card card{in.position()};
    const std::string_view name = in.word();
    const auto* type = std::ranges::find_if(element_cards, [&](const auto& entry) { return same(name, entry.first); });
    if (type != std::end(element_cards)) {
      card.element = {in.integer("an element's number"), builder_.read_cell(in, type->second)};
      card.tagged = in.more_on_line();
      if (card.tagged) card.element->tags[0] = material(in);
      card.goes_on = in.more_on_line();
      card.rest = in.position();
    }
    in.next_line();
    return card;
  }

  void use(const Card& card) {
    in_.seek(card.rest);
    if (card.element) {
      if (!card.tagged && had_material_ && in_.remaining() == 0) in_.expected("a material");
      had_material_ = card.tagged;
      builder_.add_element(*card.element);
      if (card.goes_on) further_columns();
      return;
    }
    if (in_.accept("NS")) node_string();
  }

  void finish() {
    in_.seek(to_the_end);
    if (!string_.empty()) in_.fail("the last node string has no end, which is a negative number");
    for (Field& column : builder_.extras.cell_fields) {
      column.values.resize(builder_.element_count(), no_value);
      std::vector<double> given = column.values;
      std::erase_if(given, [](double value) { return std::isnan(value); });
      if (!varies(given)) continue;
      warn(builder_.mesh, Code::not_resampled,
           cat("unless edges are flipped, the elements keep their values in the column ", quote(column.name),
               ", even where they move"));
    }
  }

 private:
  /// More materials, or values such as BASEMENT's bed elevation.
  void further_columns() {
    std::vector<Field>& columns = builder_.extras.cell_fields;
    double value = 0;
    for (std::size_t i = 0; in_.at_number() && parse_real(in_.peek(), value) == in_.peek().size(); ++i) {
      if (i + 1 == most_materials) in_.fail(cat("an element has more than ", most_materials, " materials"));
      Document& document = builder_.document();
      if (i == columns.size()) stored_.push_back(builder_.add_cell_field(document, cat("material_", i + 2)));
      columns[i].values.resize(builder_.element_count(), no_value);
      columns[i].values.back() = document.note({value, in_.position()}, stored_[i], builder_.element_count() - 1, 0);
      in_.word();
    }
  }

  /// Some models put an elevation in its place.
  static std::int64_t material(Scanner& in) {
    const std::string_view word = in.peek();
    return std::all_of(word.begin(), word.end(), is_digit) ? in.integer("a material") : to_tag(in.real("a material"));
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

  Scanner in_;
  Builder& builder_;
  std::vector<std::int32_t> string_;
  std::vector<std::size_t> stored_;  ///< the document's column for each of the cell fields
  std::int64_t strings_ = 0;
  bool had_material_ = false;
};

}  // namespace

void read_sms_2dm(Builder& builder) {
  const InputFile& file = builder.document().file;
  Scanner in(file.bytes, file.name(), syntax);
  builder.name_tags({"region"});
  Cards cards(in, builder);
  const auto [first, count] = read_nodes(in, builder);
  in.seek(first);
  read_records(
      in, builder.reading.threads, count, [&](Scanner& from, std::size_t /*index*/) { return cards.read(from); },
      [&](const Card& card) { cards.use(card); });
  cards.finish();
  const std::size_t unused = builder.unused_nodes();
  if (unused == 0) return;
  in.seek(file.bytes.size());
  if (!file.ends_with_line_end()) in.fail(cat("the file is cut short: ", unused, " nodes are in no element"));
  warn(builder.mesh, Code::maybe_truncated, cat(unused, " nodes are in no element; the file may be cut short"));
}

}  // namespace planish::io
