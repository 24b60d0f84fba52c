// The variables of faces and edges that follow from the nodes: centres, corners, areas and lengths. Programs name
// them freely, so a pair is taken for centres or corners only if its values are that.
#pragma once

#include <set>

#include "io/netcdf/centres.hpp"
#include "io/netcdf/ugrid_topology.hpp"

namespace planish::io {

/// The nodes in each of the file's systems of coordinates. The first is the one that is smoothed.
using Systems = std::vector<Places>;

class UgridDerived {
 public:
  /// Returns the names of the other variables of faces and edges, which stay as they are.
  std::vector<std::string> read(const NetcdfDataset& data, UgridTopology topology, const Systems& systems);

  /// Changes only the values of the faces and edges whose nodes have moved.
  void write(const Systems& before, const Systems& now, NetcdfDataset& data) const;

 private:
  struct Pair {
    VariablePair variables;
    std::size_t table = 0;
    std::size_t system = 0;
    std::optional<CentreRule> rule{};  ///< none for corners
  };
  /// An area or a length.
  struct Size {
    std::string variable;
    std::size_t table = 0;
  };

  [[nodiscard]] std::optional<std::size_t> table_of(const NetcdfVariable& variable) const;
  void add_pair(const NetcdfDataset& data, const VariablePair& variables, const Systems& systems);
  void write_pair(const Pair& pair, const Places& before, const Places& now, NetcdfDataset& data) const;
  void write_size(const Size& size, const Places& before, const Places& now, NetcdfDataset& data) const;

  std::vector<UgridTable> tables_;  ///< the faces, the edges, and other lists of the same
  std::optional<SideCounts> sides_;
  std::vector<Pair> pairs_;
  std::vector<Size> sizes_;
  std::set<std::string> known_;
};

}  // namespace planish::io
