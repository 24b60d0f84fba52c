#include "io/netcdf/exodus_values.hpp"

#include <optional>
#include <ostream>

namespace planish::io {

void ExodusValues::read_rows(const NetcdfDataset& data, NodeVariable variable, Builder& builder) {
  variable.load(data, data.reals(variable.name, variable.rows.size() * data.dimension("num_nodes")), builder);
  variables_.push_back(std::move(variable));
}

void ExodusValues::read_coordinates(const NetcdfDataset& data, Builder& builder) {
  const std::size_t dimension = data.dimension("num_dim");
  if (dimension != 2 && dimension != 3) data.fail({}, cat("num_dim is ", dimension, ", not 2 or 3"));
  if (const std::string why = beyond_limits(data.dimension("num_nodes"), 0); !why.empty()) data.fail({}, why);
  builder.set_dimension(static_cast<int>(dimension));
  std::vector<NodeVariable::Row> axes{{0}, {1}, {2}};
  axes.resize(dimension);
  if (data.has("coord")) {
    read_rows(data, {"coord", axes}, builder);
  } else {
    for (const NodeVariable::Row& row : axes) read_rows(data, {cat("coord", "xyz"[row.axis]), {row}}, builder);
  }
}

std::vector<std::string> ExodusValues::read_nodal_variables(const NetcdfDataset& data, Builder& builder) {
  const std::size_t steps = data.dimension("time_step");
  const std::size_t count = data.dimension("num_nod_var");
  if (steps == 0 || count == 0) return {};
  if (count > data.size("name_nod_var")) data.fail("name_nod_var", "it has too few names");
  std::vector<std::string> names = data.strings("name_nod_var", count);
  if (steps > most_node_values / count) return names;
  const auto row = [&](std::size_t i, std::size_t step) {
    const std::string name = names[i].empty() ? cat("variable_", i + 1) : names[i];
    return NodeVariable::Row{.field = builder.point_names().unique(name_at_step(name, step, steps))};
  };
  // Old files have all in one array, by step and then by variable.
  const bool joint = data.has("vals_nod_var");
  std::vector<NodeVariable> all(joint ? 1 : count);
  for (std::size_t step = 1; step <= steps; ++step) {
    for (std::size_t i = 0; i < count; ++i) all[joint ? 0 : i].rows.push_back(row(i, step));
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].name = joint ? "vals_nod_var" : cat("vals_nod_var", i + 1);
    read_rows(data, std::move(all[i]), builder);
  }
  return {};
}

void ExodusValues::operator()(const InputFile& file, const Revision& revision, std::ostream& out) const {
  const Mesh& mesh = revision.mesh;
  std::optional<NetcdfDataset> data;
  const auto put = [&](const std::string& variable, const std::vector<double>& values) {
    if (!values.empty()) (data ? *data : data.emplace(file)).put(variable, values);
  };
  for (const NodeVariable& variable : variables_) {
    if (variable.has_changed(mesh)) put(variable.name, variable.now(mesh));
  }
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
