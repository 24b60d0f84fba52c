#include "io/netcdf/node_values.hpp"

#include <cmath>

namespace planish::io {
namespace {

/// A field that is not among `fields` is carried, and has the values that were read.
std::vector<double> gather(const NodeVariable& variable, const Source& source, const std::vector<double>& points,
                           const std::vector<Field>& fields) {
  std::vector<double> values;
  for (const NodeVariable::Row& row : variable.rows) {
    if (row.field.empty()) {
      for (std::size_t at = row.axis; at < points.size(); at += 3) values.push_back(points[at]);
      continue;
    }
    auto field = std::ranges::find(fields, row.field, &Field::name);
    if (field == fields.end() || field->components != variable.components) {
      field = std::ranges::find(source.extras.fields, row.field, &Field::name);
    }
    values.insert(values.end(), field->values.begin(), field->values.end());
  }
  return values;
}

}  // namespace

void NodeVariable::load(const NetcdfDataset& data, std::span<const double> values, Builder& builder) const {
  const std::size_t each = values.size() / rows.size();
  for (const Row& row : rows) {
    const std::span<const double> own = values.first(each);
    values = values.subspan(each);
    if (!row.field.empty()) {
      builder.extras.fields.push_back({row.field, components, {own.begin(), own.end()}, fill_value, kind});
      continue;
    }
    builder.mesh.points.resize(3 * each);
    builder.mesh.single_precision |= data.at(name).type == NetcdfVariable::Type::float32;
    for (std::size_t node = 0; node < each; ++node) {
      if (!std::isfinite(own[node])) data.fail(name, cat("node ", node + 1, " has a coordinate that is not finite"));
      builder.mesh.points[3 * node + row.axis] = own[node];
    }
  }
}

std::vector<double> NodeVariable::before(const Mesh& mesh) const {
  return gather(*this, *mesh.source, mesh.source->points, {});
}

std::vector<double> NodeVariable::now(const Mesh& mesh) const {
  return gather(*this, *mesh.source, mesh.points, mesh.fields);
}

bool NodeVariable::has_changed(const Mesh& mesh) const { return !std::ranges::equal(now(mesh), before(mesh), is_same); }

bool any_changed(const std::vector<NodeVariable>& variables, const Mesh& mesh) {
  return std::ranges::any_of(variables, [&](const NodeVariable& each) { return each.has_changed(mesh); });
}

}  // namespace planish::io
