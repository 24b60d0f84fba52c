// What the ranks of a call must have in common, and what they may not ask for.
#pragma once

#include "planish/smooth.hpp"
#include "smoothing/mpi/communicator.hpp"

namespace planish::detail {

/// Throws ArgumentError, with its name, for what is not built for a spread mesh.
void check_spread_combination(const MeshView& mesh, const Options& options);

/// What arrays the pieces have. A rank with no nodes need not know.
struct ArrayLayout {
  int dimension = 0;
  int metric_components = 0;  ///< 0 if there is no metric
  bool regions = false, cell_ids = false, single_precision = false;
  std::vector<FieldView> fields{};  ///< with no values
  bool colors = false;              ///< some rank wants them
};

/// These three throw ArgumentError, with the name of the first thing in which the ranks differ.
ArrayLayout agree_on_arrays(Peers& peers, const MeshView& mesh, bool has_cell_ids);
std::int64_t agree_on_base(Peers& peers, const MeshView& mesh, std::int64_t first_id);
void agree_on_options(Peers& peers, const Options& options);

/// Whether it holds on any rank.
bool anywhere(Peers& peers, bool holds);

/// Ranks that are free to run on the same cores divide them by default. A GPU that several would share is taken only
/// if it is asked for, since it switches slowly from one process to the next.
void share_hardware(Communicator& ranks, Options& options);

}  // namespace planish::detail
