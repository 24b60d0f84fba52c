// Wavefront OBJ: a statement a line. Those about rendering and about free-form surfaces are passed over.
#include "io/native/obj_corners.hpp"
#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

class ObjReader {
 public:
  // A backslash ends a line's words as a comment does; `goes_on` then moves to the next line.
  explicit ObjReader(Builder& builder)
      : builder_(builder),
        document_(builder.document()),
        in_(document_.file.bytes, document_.file.name(), {.comments = "#\\", .by_line = true}) {}

  void run() {
    builder_.name_tags({"region"});
    builder_.expect_nodes(in_, 0, document_);
    for (bool more = in_.more(); more; more = in_.next_line()) statement(in_.word());
    builder_.close_nodes(in_);
    close_run();
    if (const std::size_t unused = builder_.unused_nodes(); unused != 0) {
      warn(builder_.mesh, Code::maybe_truncated, cat(unused, " vertices are in no face; the file may be cut short"));
    }
    finish_colors();
    normals_.finish_normals(builder_);
    texture_.finish_texture(builder_);
    builder_.hide_collapsed();
    keep_faces();
  }

 private:
  /// These statements hold until the next of their kind. Faces are in one region if all are the same.
  static constexpr std::array<std::string_view, 4> groupings{"g", "o", "usemtl", "s"};

  bool goes_on() {
    while (!in_.more_on_line()) {
      if (!in_.rest().starts_with('\\')) return false;
      in_.line();
    }
    return true;
  }

  void statement(std::string_view keyword) {
    if (same(keyword, "v")) return vertex();
    if (same(keyword, "f") || same(keyword, "fo")) return face();
    if (same(keyword, "vn")) return entry(normals_, 3);
    if (same(keyword, "vt")) return entry(texture_, 1);
    if (same(keyword, "l") || same(keyword, "p")) return lines_or_points(same(keyword, "l"));
    for (std::size_t kind = 0; kind < groupings.size(); ++kind) {
      if (same(keyword, groupings[kind])) return group(kind);
    }
    if (!is_letter(keyword[0])) in_.fail(cat("expected a statement, found ", quote(keyword)));
    while (goes_on()) in_.word();
  }

  Placed number(std::string_view what) {
    goes_on();
    const std::size_t position = in_.position();
    return {in_.real(what), position};
  }

  /// A fourth number is a weight. Three or four more are a colour.
  void vertex() {
    Node node{static_cast<std::int64_t>(builder_.mesh.node_count()) + 1, 3};
    for (int axis = 0; axis < node.dimension; ++axis) {
      // Some programs for the plane leave z out. At the file's end, it is more likely lost.
      if (!goes_on() && axis == 2 && in_.remaining() != 0 && (node.id == 1 || flat_)) {
        node.dimension = 2;
      } else if (axis == 2 && flat_) {
        in_.expected("the end of the line, as the vertices before have no z");
      } else {
        node.at[axis] = builder_.read_coordinate(in_, node.id);
      }
    }
    flat_ = node.dimension == 2;
    make_room(builder_.mesh.points, 3);
    builder_.add_node(node);
    const std::size_t before = colors_.size();
    while (goes_on()) colors_.push_back(number("a colour"));
    if (colors_.size() < before + 3) colors_.resize(before);
    if (node.id == 1) color_size_ = colors_.size();
    even_colors_ = even_colors_ && colors_.size() == before + color_size_;
  }

  void finish_colors() {
    if (colors_.empty()) return;
    if (!even_colors_ || color_size_ > 4) {
      return warn(builder_.mesh, Code::not_resampled,
                  "the vertices have colours of different lengths, which are kept as they are");
    }
    const std::size_t column = builder_.add_field(document_, "color", static_cast<int>(color_size_));
    for (std::size_t i = 0; i < colors_.size(); ++i) {
      builder_.extras.fields.back().values.push_back(
          document_.note(colors_[i], column, i / color_size_, static_cast<int>(i % color_size_)));
    }
  }

  void entry(CornerValues& values, int least) {
    std::array<Placed, 3>& numbers = values.entries.emplace_back();
    for (int k = 0; k < 3 && (k < least || goes_on()); ++k) numbers[k] = number("a number");
  }

  /// Takes a number, which counts from 1 or back from the last so far, and the slash after it from the text.
  std::int32_t take_index(std::string_view& text, std::size_t count, const char* what) {
    const std::string_view digits = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(text.size(), digits.size() + 1));
    if (digits.empty()) return CornerValues::no_entry;
    std::int64_t number = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data() + (digits[0] == '+' ? 1 : 0), end, number).ptr != end) {
      in_.expected(cat("the number of a ", what));
    }
    counts_back_ |= number < 0;
    const std::int64_t index = number < 0 ? static_cast<std::int64_t>(count) + number : number - 1;
    if (static_cast<std::size_t>(index) >= count) in_.fail(cat("there is no ", what, ' ', digits, " before this line"));
    return static_cast<std::int32_t>(index);
  }

  void read_corners(bool of_face) {
    nodes_.clear();
    counts_back_ = false;
    for (; goes_on(); in_.word()) {
      std::string_view text = in_.peek();
      const std::int32_t node = take_index(text, builder_.mesh.node_count(), "vertex");
      if (node == CornerValues::no_entry) in_.expected("the number of a vertex");
      nodes_.push_back(node);
      if (!of_face) continue;
      // Exporters refer to texture points and normals that they do not write.
      for (CornerValues* values : {&texture_, &normals_}) {
        const std::size_t count = values->entries.size();
        if (count == 0) text.remove_prefix(std::min(text.find('/'), text.size()));
        values->use(node, take_index(text, count, values == &texture_ ? "texture point" : "normal"));
      }
    }
    if (in_.remaining() == 0) warn(builder_.mesh, Code::maybe_truncated, open_ended);
  }

  void face() {
    const CellRecord record{.position = in_.position()};
    read_corners(true);
    if (nodes_.size() < 3) in_.expected("the number of a vertex");
    if (const std::string why = check_sides(++faces_, std::ssize(nodes_)); !why.empty()) in_.fail(why);
    if (counts_back_) counting_back_.push_back(builder_.element_count());
    builder_.add_cell(faces_, nodes_, region(), record);
  }

  void lines_or_points(bool lines) {
    read_corners(false);
    if (lines) return builder_.add_string(nodes_, region());
    for (const std::int32_t& node : nodes_) builder_.add_cell(0, {&node, 1}, region(), {});
  }

  std::int64_t region() {
    if (region_ == 0) region_ = regions_.try_emplace(state_, std::ssize(regions_) + 1).first->second;
    return region_;
  }

  void group(std::size_t kind) {
    close_run();
    state_[kind] = trim(Scanner(in_).line());
    while (goes_on()) in_.word();
    region_ = 0;
  }

  /// Adds the elements since the last grouping statement to the sets of their groups, object and material.
  void close_run() {
    const ElementRun run{run_start_, builder_.element_count()};
    run_start_ = run.end;
    if (run.first == run.end) return;
    for (Scanner names(state_[0], {}, {.comments = "#"}); names.more();) builder_.add_set(names.word(), {run});
    builder_.add_set(state_[1], {run});
    builder_.add_set(state_[2], {run});
  }

  /// A flip copies the text of a corner from one face to another, where it must mean the same.
  void keep_faces() {
    const Elements& elements = builder_.extras.elements;
    if (!counting_back_.empty()) {
      const auto counts_back = [&](std::size_t i) { return std::ranges::binary_search(counting_back_, i); };
      keep_cells(builder_.mesh, elements, counts_back, "numbers that count back");
    }
    if (texture_.entries.empty() && normals_.entries.empty()) return;
    std::vector<bool> split(builder_.element_count());
    elements.for_each(builder_.mesh, [&](std::size_t i, NodeSpan nodes) {
      const auto is_split = [&](std::int32_t node) { return texture_.is_split(node) || normals_.is_split(node); };
      split[i] = nodes.size() > 2 && std::ranges::any_of(nodes, is_split);
    });
    keep_cells(
        builder_.mesh, elements, [&](std::size_t i) -> bool { return split[i]; }, "seams of normals or texture");
  }

  Builder& builder_;
  Document& document_;
  Scanner in_;
  CornerValues texture_;
  CornerValues normals_;

  bool flat_ = false;
  std::vector<Placed> colors_;
  std::size_t color_size_ = 0;  ///< of the first vertex
  bool even_colors_ = true;

  std::int64_t faces_ = 0;
  std::vector<std::int32_t> nodes_;  ///< of the last statement
  bool counts_back_ = false;         ///< likewise
  std::vector<std::size_t> counting_back_;

  std::array<std::string_view, groupings.size()> state_{};
  std::map<decltype(state_), std::int64_t> regions_;
  std::int64_t region_ = 0;  ///< 0 until an element needs it
  std::size_t run_start_ = 0;
};

}  // namespace

void read_obj(Builder& builder) { ObjReader(builder).run(); }

}  // namespace planish::io
