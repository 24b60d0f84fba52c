#include "io/netcdf/ugrid_fields.hpp"

namespace planish::io {
namespace {

/// Deltares' programs write this for a bed that is not known, whatever the attributes say.
constexpr double unknown_level = -999;

/// CF's rule for numbers that are stored in fewer bits.
struct Packing {
  explicit Packing(const NetcdfVariable& variable)
      : scale(variable.number("scale_factor").value_or(1)),
        offset(variable.number("add_offset").value_or(0)),
        whole(!variable.is_floating()) {}

  [[nodiscard]] double unpack(double stored) const { return stored * scale + offset; }
  [[nodiscard]] double pack(double value) const {
    const double stored = (value - offset) / scale;
    return whole ? std::round(stored) : stored;
  }

  double scale;
  double offset;
  bool whole;
};

/// The dimensions before that of the nodes make steps, and those after it components.
struct Layout {
  const NetcdfVariable* variable;
  std::size_t steps = 1;
  std::size_t components = 1;

  [[nodiscard]] std::size_t values_per_node() const { return steps * components; }
};

/// Counts stop just beyond the most that is resampled.
Layout layout_of(const NetcdfVariable& variable, const NetcdfDimension& nodes) {
  Layout layout{&variable};
  std::size_t* count = &layout.steps;
  for (const NetcdfDimension& dimension : variable.dimensions) {
    if (dimension == nodes && count == &layout.steps) {
      count = &layout.components;
    } else {
      *count = std::min(*count * std::min(dimension.length, most_node_values + 1), most_node_values + 1);
    }
  }
  return layout;
}

bool is_plain(const NetcdfVariable& variable, const UgridTopology& topology) {
  return variable.dimensions.size() == 1 && variable.dimensions[0] == topology.nodes;
}

FieldKind bed_kind(const NetcdfDataset& data, const NetcdfVariable& variable, const UgridTopology& topology) {
  const std::string name = lower_case(variable.name);
  const std::string standard = loose_name(variable.text("standard_name"));
  const std::string positive = lower_case(variable.text("positive"));
  const std::string x = variable.name.substr(0, name.size() - 1) + 'x';
  // Beside longitudes and latitudes, an x, y and z are a point in space.
  const bool is_z = name.ends_with("node_z") && (x == topology.coordinates[0] || !data.has(x));
  const bool up = is_z || standard == "altitude" || standard == "bedrockaltitude" || standard == "surfacealtitude";
  const bool down = name == "depth" || (standard.starts_with("seafloordepth") && !standard.ends_with("seasurface"));
  if (!up && !down && (name != "bathymetry" || positive.empty())) return FieldKind::quantity;
  return positive == "up" || (up && positive != "down") ? FieldKind::elevation : FieldKind::depth;
}

FieldKind kind_of(const NetcdfDataset& data, const NetcdfVariable& variable, const UgridTopology& topology) {
  if (variable.has("flag_values") || variable.has("flag_masks")) return FieldKind::classes;
  return is_plain(variable, topology) ? bed_kind(data, variable, topology) : FieldKind::quantity;
}

/// A field has one fill value, so all that stand for missing data become the first of them that occurs. Returns it.
double unify_gaps(const NetcdfVariable& variable, FieldKind kind, std::vector<double>& values) {
  std::vector<double> gaps{variable.fill()};
  if (const std::optional<double> missing = variable.number("missing_value")) {
    const bool single = variable.type == NetcdfVariable::Type::float32;
    gaps.push_back(single ? static_cast<float>(*missing) : *missing);
  }
  if (kind == FieldKind::elevation && !variable.is_packed()) gaps.push_back(unknown_level);
  const auto first = std::ranges::find_first_of(values, gaps);
  const double fill = first == values.end() ? gaps[0] : *first;
  std::ranges::replace_if(
      values, [&](double value) { return std::ranges::count(gaps, value) != 0; }, fill);
  return fill;
}

NodeVariable read_field(const NetcdfDataset& data, const Layout& layout, FieldKind kind, Builder& builder) {
  const NetcdfVariable& variable = *layout.variable;
  const Packing packing(variable);
  std::vector<double> values = data.numbers(variable.name);
  const double fill = packing.unpack(unify_gaps(variable, kind, values));
  for (double& value : values) value = packing.unpack(value);
  NodeVariable found{variable.name, {}, static_cast<int>(layout.components), fill, kind};
  // A field that is called "depth" is taken for the bed, which a depth of water is not.
  const bool numbered = kind == FieldKind::quantity && loose_name(variable.name) == "depth";
  for (std::size_t step = 1; step <= layout.steps; ++step) {
    const std::string name = name_at_step(to_utf8(variable.name), step, numbered ? 0 : layout.steps);
    found.rows.push_back({.field = builder.point_names().unique(name)});
  }
  found.load(data, values, builder);
  return found;
}

}  // namespace

std::optional<OtherCoordinates> OtherCoordinates::read(const NetcdfDataset& data, const UgridTopology& topology,
                                                       Builder& builder) {
  OtherCoordinates found;
  found.places.degrees = !builder.mesh.lonlat;
  for (const NetcdfVariable& each : data.header().variables) {
    if (!is_plain(each, topology) || !each.is_floating() || each.is_packed()) continue;
    if (std::ranges::count(topology.coordinates, each.name) != 0) continue;
    const auto is_projected = [&](char axis) {
      return each.text("standard_name") == cat("projection_", axis, "_coordinate");
    };
    if (found.places.degrees ? is_longitude(each) : is_projected('x'))
      found.variables[0] = each.name;
    else if (found.places.degrees ? is_latitude(each) : is_projected('y'))
      found.variables[1] = each.name;
  }
  if (found.variables[0].empty() || found.variables[1].empty()) return std::nullopt;
  found.places.points = get_points(data, found.variables);
  if (found.places.degrees && !found.places.fit_the_globe()) return std::nullopt;

  const auto add = [&](const std::string& name, int components, const std::vector<double>& own) {
    found.fields_.push_back({name, {{.field = builder.point_names().unique(to_utf8(name))}}, components});
    found.fields_.back().fill_value = data.at(found.variables[0]).fill();
    found.fields_.back().load(data, own, builder);
  };
  if (found.places.middle_meridian()) {
    std::vector<double> directions;
    for (const Point& point : found.places.points) {
      const auto [x, y, z] = direction_to(point);
      directions.insert(directions.end(), {x, y, z});
    }
    add("node_direction", 3, directions);
  } else {
    for (const int axis : {0, 1}) add(found.variables[axis], 1, values_along(axis, found.places.points));
  }
  return found;
}

Places OtherCoordinates::now(const Mesh& mesh) const {
  Places found = places;
  const std::vector<double> first = fields_[0].now(mesh);
  if (const std::optional<double> middle = places.middle_meridian()) {
    const std::vector<double> before = fields_[0].before(mesh);
    for (std::size_t at = 0; at < first.size(); at += 3) {
      if (std::equal(&first[at], &first[at] + 3, &before[at])) continue;
      const Point point = degrees_at({first[at], first[at + 1], first[at + 2]});
      found.points[at / 3] = {longitude_near(point.x, *middle), point.y};
    }
    return found;
  }
  const std::vector<double> second = fields_[1].now(mesh);
  for (std::size_t node = 0; node < first.size(); ++node) found.points[node] = {first[node], second[node]};
  return found;
}

std::vector<std::string> UgridFields::read(const NetcdfDataset& data, const UgridTopology& topology,
                                           const std::vector<std::string>& taken, Builder& builder) {
  std::vector<Layout> layouts;
  for (const NetcdfVariable& each : data.header().variables) {
    if (std::ranges::count(each.dimensions, topology.nodes) == 0 || std::ranges::count(taken, each.name) != 0) continue;
    if (each.type == NetcdfVariable::Type::other || holds_numbering(each)) continue;
    if (const Layout layout = layout_of(each, topology.nodes); layout.values_per_node() != 0) layouts.push_back(layout);
  }
  // The bed, and whatever else has no history, comes before the limit is reached.
  std::ranges::stable_sort(layouts, {}, &Layout::values_per_node);

  std::vector<std::string> stale;
  std::size_t room = most_node_values;
  for (const Layout& layout : layouts) {
    const NetcdfVariable& variable = *layout.variable;
    const FieldKind kind = kind_of(data, variable, topology);
    const bool counts = !variable.is_floating() && !variable.is_packed() && kind == FieldKind::quantity;
    if (layout.values_per_node() > room || counts || variable.has("_Unsigned") || Packing(variable).scale == 0) {
      stale.push_back(variable.name);
      if (!counts || layout.values_per_node() != 1 || room == 0) continue;
      builder.extras.node_tags.push_back(
          {builder.point_names().unique(to_utf8(variable.name)), data.integers(variable.name, topology.nodes.length)});
    } else {
      variables_.push_back(read_field(data, layout, kind, builder));
    }
    room -= layout.values_per_node();
  }
  return stale;
}

void UgridFields::write(const Mesh& mesh, NetcdfDataset& data) const {
  for (const NodeVariable& variable : variables_) {
    if (!variable.has_changed(mesh)) continue;
    const Packing packing(data.at(variable.name));
    const std::vector<double> before = variable.before(mesh);
    const std::vector<double> now = variable.now(mesh);
    std::vector<double> stored = data.numbers(variable.name);
    for (std::size_t i = 0; i < stored.size(); ++i) {
      if (is_same(now[i], before[i])) continue;
      stored[i] = packing.pack(packing.whole && std::isnan(now[i]) ? variable.fill_value : now[i]);
    }
    data.put(variable.name, stored);
  }
}

}  // namespace planish::io
