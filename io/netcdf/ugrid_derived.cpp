#include "io/netcdf/ugrid_derived.hpp"

#include <numbers>

#include "io/netcdf/node_values.hpp"

namespace planish::io {
namespace {

constexpr std::size_t face_table = 0;
constexpr std::size_t edge_table = 1;

/// In mean sides. It allows for corners that are floats where the nodes are doubles.
constexpr double same_place = 0.05;

bool mentions(const std::string& text, std::initializer_list<const char*> words) {
  const std::string lower = lower_case(text);
  return std::ranges::any_of(words, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

/// The y whose name differs from this x's by one word.
std::optional<VariablePair> pair_by_name(const NetcdfDataset& data, const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> words[] = {
      {"x", "y"}, {"X", "Y"}, {"lon", "lat"}, {"longitude", "latitude"}};
  for (const auto& [x, y] : words) {
    for (std::size_t at = name.find(x); at != std::string::npos; at = name.find(x, at + 1)) {
      const std::string other = std::string(name).replace(at, x.size(), y);
      if (data.has(other)) return VariablePair{name, other};
    }
  }
  return std::nullopt;
}

/// A regular grid does not show it. D-Flow FM's results, which have the areas of its cells, have circumcentres.
bool suggests_circumcentres(const NetcdfDataset& data, const NetcdfVariable& x) {
  const std::string words = x.name + ' ' + x.text("long_name");
  if (mentions(words, {"mass", "centroid", "zw"})) return false;
  return mentions(words, {"circum", "cc "}) || std::ranges::any_of(data.header().variables, [](const auto& each) {
           return mentions(each.name, {"flowelem_ba"});
         });
}

bool is_size(const NetcdfVariable& variable, bool of_edges) {
  const std::string name = lower_case(variable.name);
  const auto ends = [&](const char* end) { return name.ends_with(end); };
  if (of_edges) return ends("edge_length");
  return variable.text("standard_name") == "cell_area" || name == "area" ||
         std::ranges::any_of(std::array{"flowelem_ba", "flowelem_bac", "face_area", "face_areas", "elem_area"}, ends);
}

/// Calls visit(entry, node) for each entry of a table of corners that lies on a node of its face or edge.
template <class Visit>
void match_corners(const NetcdfVariable& shape, const std::vector<Point>& corners, const UgridTable& table,
                   const Places& places, const Visit& visit) {
  const bool transposed = shape.dimensions[0].name != table.dimension;
  const std::size_t rows = shape.dimensions[transposed ? 1 : 0].length;
  const std::size_t width = shape.dimensions[transposed ? 0 : 1].length;
  for (std::size_t i = 0; i < table.lists.size(); ++i) {
    if (table.lists[i].empty()) continue;
    const Figure figure(table.lists[i], places, LocalMap::Kind::sphere);
    for (std::size_t k = 0; k < width; ++k) {
      const std::size_t entry = transposed ? k * rows + i : i * width + k;
      if (places.degrees && !detail::is_latitude(corners[entry].y)) continue;
      const Point corner = figure.map().to_map(corners[entry]);
      int nearest = 0;
      for (int other = 1; other < figure.size(); ++other) {
        if (length(figure(other) - corner) < length(figure(nearest) - corner)) nearest = other;
      }
      if (length(figure(nearest) - corner) <= same_place * figure.mean_side()) visit(entry, table.lists[i][nearest]);
    }
  }
}

/// The older results have the middles of some edges as flow links, in an order of their own. These are the edges.
NodeLists flow_links(const NetcdfDataset& data, const NodeLists& all, const Places& places) {
  const VariablePair variables{"FlowLink_xu", "FlowLink_yu"};
  if (!data.has(variables[0]) || !data.has(variables[1]) || data.size(variables[0]) != data.dimension("nFlowLink"))
    return {};
  // Along an oblique line, even the middles of a regular grid lie apart.
  const auto rank = [](Point p) { return p.x + std::numbers::inv_pi * p.y; };
  const auto middle = [&](std::size_t i) { return 0.5 * (places.points[all[i][0]] + places.points[all[i][1]]); };
  std::multimap<double, std::size_t> by_rank;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].empty()) by_rank.emplace(rank(middle(i)), i);
  }
  NodeLists links;
  for (const Point& point : get_points(data, variables)) {
    const auto above = by_rank.lower_bound(rank(point));
    NodeSpan found;
    for (const auto near : {above, above == by_rank.begin() ? above : std::prev(above)}) {
      if (near == by_rank.end()) continue;
      const NodeSpan ends = all[near->second];
      if (length(middle(near->second) - point) <= same_place * length(places.points[ends[1]] - places.points[ends[0]]))
        found = ends;
    }
    links.add(found);
  }
  return links;
}

bool is_same(Point a, Point b) { return io::is_same(a.x, b.x) && io::is_same(a.y, b.y); }

bool has_moved(NodeSpan nodes, const Places& before, const Places& now) {
  return std::ranges::any_of(nodes, [&](std::int32_t node) { return !is_same(before.points[node], now.points[node]); });
}

}  // namespace

std::optional<std::size_t> UgridDerived::table_of(const NetcdfVariable& variable) const {
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    for (const NetcdfDimension& dimension : variable.dimensions) {
      if (dimension.name == tables_[i].dimension) return i;
    }
  }
  return std::nullopt;
}

void UgridDerived::add_pair(const NetcdfDataset& data, const VariablePair& variables, const Systems& systems) {
  if (variables[0] == variables[1]) return;
  for (const std::string& name : variables) {
    if (!data.has(name) || known_.contains(name) || !data.at(name).is_floating() || data.at(name).is_packed()) return;
  }
  const NetcdfVariable& x = data.at(variables[0]);
  const std::optional<std::size_t> table = table_of(x);
  if (!table || tables_[*table].lists.size() == 0 || x.dimensions != data.at(variables[1]).dimensions) return;
  const NodeLists& lists = tables_[*table].lists;
  const bool corners =
      x.dimensions.size() == 2 && data.size(x.name) <= max_sides * data.dimension(tables_[*table].dimension);
  if (!corners && x.dimensions.size() != 1) return;

  const std::vector<Point> points = get_points(data, variables);
  if (!corners && !sides_) sides_ = count_sides(tables_[face_table].lists);
  for (std::size_t system = 0; system < systems.size(); ++system) {
    Pair pair{variables, *table, system};
    std::size_t matches = 0;
    if (corners) {
      match_corners(x, points, tables_[*table], systems[system], [&](std::size_t, std::int32_t) { ++matches; });
    } else {
      pair.rule = rule_behind(points, lists, systems[system], *sides_, suggests_circumcentres(data, x));
    }
    if (!pair.rule && matches <= lists.size()) continue;
    pairs_.push_back(pair);
    known_.insert(variables.begin(), variables.end());
    return add_pair(data, {x.text("bounds"), data.at(variables[1]).text("bounds")}, systems);
  }
}

std::vector<std::string> UgridDerived::read(const NetcdfDataset& data, UgridTopology topology, const Systems& systems) {
  known_ = {topology.faces.variable, topology.edges.variable};
  tables_.push_back(std::move(topology.faces));
  tables_.push_back(std::move(topology.edges));
  // The older results list the faces again, before their 1D cells.
  const bool again = tables_[face_table].lists.size() <= data.dimension("nFlowElem");
  tables_.push_back({{}, "nFlowElem", again ? tables_[face_table].lists : NodeLists()});
  tables_.push_back({{}, "nFlowLink", flow_links(data, tables_[edge_table].lists, systems[0])});

  for (const VariablePair& pair : topology.centres) add_pair(data, pair, systems);
  for (const NetcdfVariable& each : data.header().variables) {
    if (each.dimensions.size() > 1 && !mentions(each.name, {"bnd", "bound", "contour"})) continue;
    if (const std::optional<VariablePair> pair = pair_by_name(data, each.name)) add_pair(data, *pair, systems);
  }
  std::vector<std::string> stale;
  for (const NetcdfVariable& each : data.header().variables) {
    const std::optional<std::size_t> table = table_of(each);
    if (!table || known_.contains(each.name) || each.type == NetcdfVariable::Type::other) continue;
    if (holds_numbering(each) || std::ranges::count(each.dimensions, 0, &NetcdfDimension::length) != 0) continue;
    const bool plain = each.dimensions.size() == 1 && each.is_floating() && !each.is_packed();
    if (plain && tables_[*table].lists.size() != 0 && is_size(each, *table == edge_table)) {
      sizes_.push_back({each.name, *table});
    } else {
      stale.push_back(each.name);
    }
  }
  if (pairs_.empty() && sizes_.empty()) tables_.clear();
  return stale;
}

void UgridDerived::write_pair(const Pair& pair, const Places& before, const Places& now, NetcdfDataset& data) const {
  const UgridTable& table = tables_[pair.table];
  const NetcdfVariable& x = data.at(pair.variables[0]);
  const std::optional<double> middle = before.middle_meridian();
  const double fill = x.fill();
  std::vector<Point> points = get_points(data, pair.variables);
  const auto move = [&](Point& point, Point to) {
    if (std::isnan(point.x) || point.x == fill) return;
    if (before.degrees) to.x = longitude_near(to.x, point.x);
    // A centre stays in the range of the nodes, unless it was outside it.
    if (middle && longitude_near(point.x, *middle) == point.x) to.x = longitude_near(to.x, *middle);
    point = to;
  };
  if (pair.rule) {
    for (std::size_t i = 0; i < table.lists.size(); ++i) {
      if (has_moved(table.lists[i], before, now)) move(points[i], pair.rule->centre_of(table.lists[i], now, *sides_));
    }
  } else {
    match_corners(x, points, table, before, [&](std::size_t entry, std::int32_t node) {
      if (has_moved({&node, 1}, before, now)) move(points[entry], now.points[node]);
    });
  }
  put_points(data, pair.variables, points);
}

/// By the ratio, which needs no units and no radius of the Earth.
void UgridDerived::write_size(const Size& size, const Places& before, const Places& now, NetcdfDataset& data) const {
  const NodeLists& lists = tables_[size.table].lists;
  const double fill = data.at(size.variable).fill();
  std::vector<double> values = data.numbers(size.variable);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (values[i] == fill || !has_moved(lists[i], before, now)) continue;
    const auto measure = [&](const Places& places) {
      const Figure figure(lists[i], places, LocalMap::Kind::sphere);
      return figure.size() == 2 ? figure.mean_side() : std::abs(figure.area());
    };
    if (const double ratio = measure(now) / measure(before); std::isfinite(ratio)) values[i] *= ratio;
  }
  data.put(size.variable, values);
}

void UgridDerived::write(const Systems& before, const Systems& now, NetcdfDataset& data) const {
  for (const Pair& pair : pairs_) write_pair(pair, before[pair.system], now[pair.system], data);
  for (const Size& size : sizes_) write_size(size, before[0], now[0], data);
}

}  // namespace planish::io
