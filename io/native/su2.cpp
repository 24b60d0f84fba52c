// SU2's native mesh format: https://su2code.github.io/docs_v7/Mesh-File/
#include <optional>

#include "io/formats.hpp"
#include "io/native/builder.hpp"
#include "io/rules/periodic.hpp"

namespace planish::io {
namespace {

/// A type is VTK's number. The finite-element solver adds the grid's order less one in the hundreds, and lists such a
/// cell's nodes row by row; the ten-thousands are about its solution.
Shape su2_shape(const Scanner& in, std::int64_t type, std::int64_t id) {
  static constexpr std::pair<std::int64_t, Shape> shapes[] = {{5, {3}},
                                                              {9, {4}},
                                                              {3, {2}},
                                                              {1, {1}},
                                                              {21, {3, 2}},
                                                              {22, {6, 2}},
                                                              {23, {8, 2}},
                                                              {28, {9, 2}},
                                                              {103, line3_in_a_row},
                                                              {105, {6, 2, {0, 3, 1, 5, 4, 2}}},
                                                              {109, {9, 2, {0, 4, 1, 7, 8, 5, 3, 6, 2}}}};
  for (const auto& [number, shape] : shapes) {
    if (type % 10000 == number) return shape;
  }
  const std::string who = cat("element ", id);
  const std::string name = cat("type ", type);
  const std::int64_t basic = type % 100;
  if ((basic >= 10 && basic <= 14) || (basic >= 24 && basic <= 29)) in.fail(refusal(who, name, Unsupported::solid));
  if ((type >= 30 && type < 35) || type > 100) in.fail(refusal(who, name, Unsupported::high_order));
  in.fail(cat(who, " has the unknown ", name));
}

/// A list of cells or of nodes that can be read only once its zone's points are known.
struct List {
  enum class Kind { elements, marker, periodic_marker, ffd_points } kind;
  std::size_t position;
  std::size_t count;
  std::int64_t tag;
};

class Su2Reader {
 public:
  explicit Su2Reader(Builder& builder)
      : builder_(builder), in_(builder.document().file.bytes, builder.document().file.name(), su2_syntax) {}

  void run() {
    builder_.name_tags({"region"});
    bool after_list = false;
    for (bool more = in_.more(); more; more = in_.next_line()) {
      // Numbers under a keyword that is not known here, such as an FFD box's, are left as they are.
      if (!in_.at_number()) {
        after_list = keyword();
      } else if (after_list) {
        in_.expected("a keyword (is the count before it too low?)");
      }
    }
    close_zone();
    if (zones_ < zone_count_) in_.fail(cat("NZONE is ", zone_count_, ", but the file ends after ", zones_));
    // The pairs of periodic markers are only in the solver's configuration.
    const Extras& extras = builder_.extras;
    pin_periodic_markers(builder_.mesh, extras.elements.of_lines(extras.cell_tags[0].values), marker_names_);
  }

 private:
  struct Zone {
    std::size_t first_node = 0;
    std::optional<std::size_t> nodes;
    bool has_elements = false;
    std::optional<std::size_t> marker_count;
    std::size_t markers = 0;
    std::vector<List> waiting;
  };

  /// Returns whether a list was read.
  bool keyword() {
    if (in_.accept("NPOIN")) return points(), true;
    if (in_.accept("NELEM")) return elements(), true;
    if (in_.accept("MARKER_ELEMS")) return marker(), true;
    if (in_.accept("NDIME")) {
      dimension_ = in_.integer("the dimension");
      if (dimension_ != 2 && dimension_ != 3) in_.fail(cat("NDIME is ", dimension_, ", not 2"));
    } else if (in_.accept("NZONE")) {
      zone_count_ = in_.count(1, "zones");
    } else if (in_.accept("IZONE")) {
      if (zone_.nodes || zone_.has_elements) close_zone();
    } else if (in_.accept("NMARK")) {
      zone_.marker_count = in_.count(1, "markers");
    } else if (in_.accept("MARKER_TAG")) {
      marker_name_ = to_utf8(in_.word());
    } else if (in_.accept("FFD_SURFACE_POINTS")) {
      list(List::Kind::ffd_points, in_.count(2, "FFD surface points"), 0);
    }
    return false;
  }

  /// NDIME may come after the points.
  void find_dimension() {
    for (Scanner ahead = in_; dimension_ == 0 && ahead.next_line();) {
      if (ahead.accept("NDIME")) dimension_ = ahead.integer("the dimension") == 3 ? 3 : 2;
    }
    if (dimension_ == 0) in_.fail("the file has no NDIME");
  }

  void points() {
    if (zone_.nodes) close_zone();
    find_dimension();
    const std::size_t count = in_.count(4, "points");
    builder_.expect_nodes(in_, count, builder_.document());
    const auto read_node = [&](Scanner& in, std::size_t index) {
      in.next_line();
      return builder_.read_node(in, static_cast<std::int64_t>(zone_.first_node + index), static_cast<int>(dimension_));
    };
    read_records(in_, builder_.reading.threads, count, read_node, [&](const Node& node) {
      builder_.node_numbers.add(static_cast<std::int64_t>(builder_.mesh.node_count()));
      builder_.add_point(node);
    });
    zone_.nodes = count;
    const std::size_t end = in_.position();
    for (const List& waiting : zone_.waiting) read(waiting);
    in_.seek(end);
  }

  void elements() {
    if (zone_.has_elements) close_zone();
    zone_.has_elements = true;
    list(List::Kind::elements, in_.count(6, "elements"), static_cast<std::int64_t>(zones_) + 1);
  }

  void marker() {
    const std::size_t count = in_.count(4, "marker elements");
    if (Scanner ahead = in_; ahead.next_line() && ahead.accept("SEND_TO")) in_.seek(ahead.position());
    ++zone_.markers;
    marker_names_[++markers_] = marker_name_;
    const bool periodic = lower_case(marker_name_).find("periodic") != std::string::npos;
    list(periodic ? List::Kind::periodic_marker : List::Kind::marker, count, markers_);
  }

  void list(List::Kind kind, std::size_t count, std::int64_t tag) {
    const List found{kind, in_.position(), count, tag};
    if (zone_.nodes) return read(found);
    zone_.waiting.push_back(found);
    const auto skip = [&](Scanner& in, std::size_t /*index*/) {
      in.next_line();
      if (kind != List::Kind::ffd_points && !in.at_number()) in.expected("an element's type");
      return in.position();
    };
    read_records(in_, builder_.reading.threads, count, skip, [](std::size_t /*position*/) {});
  }

  std::int32_t node(Scanner& in) const {
    const std::int64_t id = in.integer("a node's number");
    const std::size_t count = zone_.nodes.value_or(0);
    if (static_cast<std::uint64_t>(id) >= count) in.fail(cat("there is no node ", id, ": NPOIN is ", count));
    return static_cast<std::int32_t>(zone_.first_node + id);
  }

  /// The box holds their parametric coordinates.
  void pin_ffd_points(std::size_t count) {
    for (; count > 0; --count) {
      in_.next_line();
      in_.word();
      pin(builder_.mesh, node(in_));
    }
  }

  void read(const List& found) {
    in_.seek(found.position);
    if (found.kind == List::Kind::ffd_points) return pin_ffd_points(found.count);
    builder_.expect_cells(in_, found.count);
    const std::size_t first = builder_.element_count();
    const std::int64_t first_id = found.kind == List::Kind::elements ? elements_ : 0;
    const auto read_cell = [&](Scanner& in, std::size_t index) {
      in.next_line();
      const Shape shape = su2_shape(in, in.integer("an element's type"), first_id + static_cast<std::int64_t>(index));
      Cell cell{.size = shape.size, .order = shape.order};
      if (found.kind != List::Kind::elements && cell.dimension() == 2) {
        in.fail(refusal("the cell behind this marker", "its faces are not lines", Unsupported::solid));
      }
      cell.position = in.position();
      for (std::size_t k = 0; k < cell.size; ++k) cell.nodes[shape.places[k]] = node(in);
      return cell;
    };
    std::int64_t id = first_id;
    read_records(in_, builder_.reading.threads, found.count, read_cell, [&](const Cell& cell) {
      for (const std::int32_t each : cell) {
        if (found.kind == List::Kind::periodic_marker) pin(builder_.mesh, each);
      }
      builder_.add_element({id++, cell, {found.tag}});
    });
    if (found.kind == List::Kind::elements) elements_ = id;
    if (found.kind == List::Kind::marker || found.kind == List::Kind::periodic_marker) {
      builder_.add_set(marker_names_[found.tag], {{first, builder_.element_count()}});
    }
  }

  void close_zone() {
    if (!zone_.has_elements || !zone_.nodes) {
      in_.fail(cat("zone ", zones_ + 1, " ends with no ", zone_.has_elements ? "NPOIN" : "NELEM"));
    }
    if (zone_.markers < zone_.marker_count.value_or(0)) {
      in_.fail(cat("NMARK is ", zone_.marker_count.value_or(0), ", but the zone ends after ", zone_.markers));
    }
    if (!zone_.marker_count) {
      warn(builder_.mesh, Code::maybe_truncated, "a zone has no NMARK; the file may be cut short");
    }
    zone_ = {};
    zone_.first_node = builder_.mesh.node_count();
    ++zones_;
  }

  Builder& builder_;
  Scanner in_;
  Zone zone_;
  std::size_t zones_ = 0;
  std::size_t zone_count_ = 0;
  std::int64_t dimension_ = 0;
  std::int64_t elements_ = 0;
  std::int64_t markers_ = 0;
  std::string marker_name_;
  std::map<std::int64_t, std::string> marker_names_;  ///< by tag
};

}  // namespace

void read_su2(Builder& builder) { Su2Reader(builder).run(); }

}  // namespace planish::io
