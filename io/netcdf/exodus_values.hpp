// The variables of an Exodus II file that smoothing changes: coordinates, nodal variables and connectivity.
#pragma once

#include "io/native/builder.hpp"
#include "io/netcdf/dataset.hpp"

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
  /// A value for each node: an axis, or else a field.
  struct Row {
    int axis = 0;
    std::string field{};
  };
  struct Variable {
    std::string name;
    std::vector<Row> rows;
  };

  void read_rows(const NetcdfDataset& data, Variable variable, Builder& builder);
  /// Nothing if the file has them already.
  static std::vector<double> new_values(const Variable& variable, const Mesh& mesh);

  std::vector<Variable> variables_;
  std::vector<std::pair<std::string, ElementRun>> blocks_;
};

}  // namespace planish::io
