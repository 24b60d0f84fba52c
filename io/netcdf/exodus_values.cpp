#include "io/netcdf/exodus_values.hpp"

#include <cmath>
#include <optional>
#include <ostream>

namespace planish::io {
namespace {

/// A long history would take more time to resample than the mesh to smooth.
constexpr std::size_t most_nodal_fields = 256;

const Field* find_field(const std::vector<Field>& fields, const std::string& name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() || found->components != 1 ? nullptr : &*found;
}

}  // namespace

void ExodusValues::read_rows(const NetcdfDataset& data, Variable variable, Builder& builder) {
  const std::size_t count = data.dimension("num_nodes");
  const std::vector<double> values = data.reals(variable.name, variable.rows.size() * count);
  builder.mesh.points.resize(3 * count);
  auto next = values.begin();
  for (const Row& row : variable.rows) {
    if (!row.field.empty())
      builder.extras.fields.push_back({row.field, 1, {next, next + std::ssize(builder.mesh.points) / 3}});
    for (std::size_t node = 0; node < count; ++node, ++next) {
      if (!row.field.empty()) continue;
      if (!std::isfinite(*next))
        data.fail(variable.name, cat("node ", node + 1, " has a coordinate that is not finite"));
      builder.mesh.points[3 * node + row.axis] = *next;
    }
  }
  variables_.push_back(std::move(variable));
}

void ExodusValues::read_coordinates(const NetcdfDataset& data, Builder& builder) {
  const std::size_t dimension = data.dimension("num_dim");
  if (dimension != 2 && dimension != 3) data.fail({}, cat("num_dim is ", dimension, ", not 2 or 3"));
  if (const std::string why = beyond_limits(data.dimension("num_nodes"), 0); !why.empty()) data.fail({}, why);
  builder.set_dimension(static_cast<int>(dimension));
  std::vector<Row> axes{{0}, {1}, {2}};
  axes.resize(dimension);
  if (data.has("coord")) {
    read_rows(data, {"coord", axes}, builder);
  } else {
    for (const Row& row : axes) read_rows(data, {cat("coord", "xyz"[row.axis]), {row}}, builder);
  }
  builder.mesh.single_precision =
      std::ranges::any_of(variables_, [&](const Variable& each) { return data.holds_floats(each.name); });
}

std::vector<std::string> ExodusValues::read_nodal_variables(const NetcdfDataset& data, Builder& builder) {
  const std::size_t steps = data.dimension("time_step");
  const std::size_t count = data.dimension("num_nod_var");
  if (steps == 0 || count == 0) return {};
  if (count > data.size("name_nod_var")) data.fail("name_nod_var", "it has too few names");
  std::vector<std::string> names = data.strings("name_nod_var", count);
  if (steps > most_nodal_fields / count) return names;
  const auto row = [&](std::size_t i, std::size_t step) {
    const std::string name = names[i].empty() ? cat("variable_", i + 1) : names[i];
    return Row{.field = builder.point_names().unique(step == steps ? name : cat(name, "_step_", step))};
  };
  // Old files have all in one array, by step and then by variable.
  const bool joint = data.has("vals_nod_var");
  std::vector<Variable> all(joint ? 1 : count);
  for (std::size_t step = 1; step <= steps; ++step) {
    for (std::size_t i = 0; i < count; ++i) all[joint ? 0 : i].rows.push_back(row(i, step));
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].name = joint ? "vals_nod_var" : cat("vals_nod_var", i + 1);
    read_rows(data, std::move(all[i]), builder);
  }
  return {};
}

std::vector<double> ExodusValues::new_values(const Variable& variable, const Mesh& mesh) {
  const auto gather = [&](const std::vector<double>& points, const std::vector<Field>& fields) {
    std::vector<double> values;
    for (const Row& row : variable.rows) {
      if (row.field.empty()) {
        for (std::size_t at = row.axis; at < points.size(); at += 3) values.push_back(points[at]);
        continue;
      }
      const Field* field = find_field(fields, row.field);
      if (field == nullptr) field = find_field(mesh.source->extras.fields, row.field);  // it is carried
      values.insert(values.end(), field->values.begin(), field->values.end());
    }
    return values;
  };
  std::vector<double> now = gather(mesh.points, mesh.fields);
  const std::vector<double> before = gather(mesh.source->points, {});
  const auto is_same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  if (std::ranges::equal(now, before, is_same)) now.clear();
  return now;
}

void ExodusValues::operator()(const InputFile& file, const Revision& revision, std::ostream& out) const {
  const Mesh& mesh = revision.mesh;
  std::optional<NetcdfDataset> data;
  const auto put = [&](const std::string& variable, const std::vector<double>& values) {
    if (!values.empty()) (data ? *data : data.emplace(file)).put(variable, values);
  };
  for (const Variable& variable : variables_) put(variable.name, new_values(variable, mesh));
  if (!revision.cells.empty()) {
    std::vector<std::vector<double>> lists(blocks_.size());
    std::size_t block = 0;
    mesh.source->extras.elements.for_each(mesh, [&](std::size_t element, NodeSpan nodes) {
      if (nodes.size() < 3) return;
      while (element >= blocks_[block].second.end) ++block;
      for (const std::int32_t node : nodes) lists[block].push_back(node + 1);
    });
    for (std::size_t i = 0; i < blocks_.size(); ++i) put(blocks_[i].first, lists[i]);
  }
  if (data) return data->save(out);
  out << file.bytes;
}

}  // namespace planish::io
