// What set-up cannot tell from one rank's piece of a mesh: how cells are wound, and whether any touch without sharing
// nodes. These run on the host.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "mesh/open_sides.hpp"
#include "planish/error.hpp"

namespace planish::detail {

MeshError one_sided_error(std::int64_t cell_id);

/// A part is a set of a piece's cells that edges connect, and goes by its first cell p. Each cell's root is 2p if it is
/// stored as that is, and 2p + 1 if not. `area_of` gives that of a part's own cells, if they are all wound as p is.
///
/// Returns the parts that go on beyond a seam, and for each whether p must be reversed.
std::vector<std::pair<Index, bool>> wind_parts(const Seams& seams, const MeshView& mesh,
                                               const std::vector<Index>& roots,
                                               const std::function<double(Index part)>& area_of);

struct DoubledSides {
  std::int64_t count = 0;
  Least<std::int64_t> first_cell{INT64_MAX};  ///< by id

  void merge(const DoubledSides& other) {
    count += other.count;
    first_cell.merge(other.first_cell);
  }
};

/// Among all ranks' open sides, those that lie on one of another cell in the same region. `skipped` flags some to
/// leave out.
DoubledSides find_doubled_sides(const Seams& seams, const MeshView& mesh, const CellTable& cells,
                                const std::vector<OpenSide>& sides, const std::vector<std::uint8_t>& skipped);

}  // namespace planish::detail
