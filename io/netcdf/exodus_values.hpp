// The variables of an Exodus II file that smoothing changes: coordinates, nodal variables and connectivity.
#pragma once

#include "io/netcdf/node_values.hpp"

namespace planish::io {

class ExodusValues {
 public:
  void read_coordinates(const NetcdfDataset& data, Builder& builder);
  /// Each variable is a field at each time step. Returns the names of those that are too many for that.
  std::vector<std::string> read_nodal_variables(const NetcdfDataset& data, Builder& builder);
  void note_block(std::string variable, ElementRun elements) { blocks_.emplace_back(std::move(variable), elements); }

  /// As a Document's rewriter.
  void operator()(const InputFile& file, const Revision& revision, std::ostream& out) const;

 private:
  void read_rows(const NetcdfDataset& data, NodeVariable variable, Builder& builder);

  std::vector<NodeVariable> variables_;
  std::vector<std::pair<std::string, ElementRun>> blocks_;
};

}  // namespace planish::io
