// The variables of a netCDF file whose values are a mesh's coordinates or point fields.
#pragma once

#include "io/compare.hpp"
#include "io/native/builder.hpp"
#include "io/netcdf/dataset.hpp"
#include "io/text.hpp"

namespace planish::io {

/// The most values that a node may have. A longer history would take more time to resample than the mesh to smooth.
inline constexpr std::size_t most_node_values = 256;

struct NodeVariable {
  /// The values of all nodes in turn: an axis, or else a field.
  struct Row {
    int axis = 0;
    std::string field{};
  };

  std::string name;
  std::vector<Row> rows;
  int components = 1;  ///< of each field
  double fill_value = std::numeric_limits<double>::quiet_NaN();
  FieldKind kind = FieldKind::quantity;

  /// Hands the values of all rows to the builder.
  void load(const NetcdfDataset& data, std::span<const double> values, Builder& builder) const;

  /// The values of all rows, as they were read and as the mesh has them.
  [[nodiscard]] std::vector<double> before(const Mesh& mesh) const;
  [[nodiscard]] std::vector<double> now(const Mesh& mesh) const;
  [[nodiscard]] bool has_changed(const Mesh& mesh) const;
};

bool any_changed(const std::vector<NodeVariable>& variables, const Mesh& mesh);

}  // namespace planish::io
