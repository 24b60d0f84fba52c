// Which variables of a file make its 2D mesh, by https://ugrid-conventions.github.io/ugrid-conventions/ or by the
// fixed names of D-Flow FM's older files.
#pragma once

#include "io/netcdf/dataset.hpp"
#include "io/netcdf/net.hpp"

namespace planish::io {

/// The variables of an x and a y.
using VariablePair = std::array<std::string, 2>;

/// A table of node numbers.
struct UgridTable {
  std::string variable;  ///< empty if the file has none
  std::string dimension;
  NodeLists lists;
};

struct UgridTopology {
  VariablePair coordinates;
  NetcdfDimension nodes;
  UgridTable faces;
  UgridTable edges;
  std::vector<VariablePair> centres;      ///< those that the mesh's attributes name
  std::vector<NodeLists> lines;           ///< of the 1D meshes on the same nodes
  std::vector<std::string> other_meshes;  ///< in 2D or 3D
};

/// Of the first 2D mesh. Nothing if the file is not UGRID at all.
std::optional<UgridTopology> read_topology(const NetcdfDataset& data);

std::vector<Point> get_points(const NetcdfDataset& data, const VariablePair& variables);
void put_points(NetcdfDataset& data, const VariablePair& variables, std::span<const Point> points);

bool is_longitude(const NetcdfVariable& variable);
bool is_latitude(const NetcdfVariable& variable);

/// Whether the variable's values are the numbers of nodes, cells or the like, which no move changes.
bool holds_numbering(const NetcdfVariable& variable);

}  // namespace planish::io
