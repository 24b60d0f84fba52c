// The variables at the nodes of a UGRID mesh, other than the coordinates that are smoothed.
#pragma once

#include "io/netcdf/node_values.hpp"
#include "io/netcdf/ugrid_topology.hpp"

namespace planish::io {

/// A second pair of coordinates, such as the longitudes and latitudes of a projected mesh. They are resampled.
class OtherCoordinates {
 public:
  /// Nothing if the file has none.
  static std::optional<OtherCoordinates> read(const NetcdfDataset& data, const UgridTopology& topology,
                                              Builder& builder);

  VariablePair variables;
  Places places;  ///< as they were read

  [[nodiscard]] bool have_changed(const Mesh& mesh) const { return any_changed(fields_, mesh); }
  [[nodiscard]] Places now(const Mesh& mesh) const;

 private:
  /// One for each variable; or, where longitudes jump, one of directions, which do not.
  std::vector<NodeVariable> fields_;
};

class UgridFields {
 public:
  /// Makes fields of all but the variables that are `taken`. Returns the names of those that are not resampled.
  std::vector<std::string> read(const NetcdfDataset& data, const UgridTopology& topology,
                                const std::vector<std::string>& taken, Builder& builder);

  [[nodiscard]] bool have_changed(const Mesh& mesh) const { return any_changed(variables_, mesh); }
  void write(const Mesh& mesh, NetcdfDataset& data) const;

 private:
  std::vector<NodeVariable> variables_;
};

}  // namespace planish::io
