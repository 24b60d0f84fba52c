// What a round of flips is asked to do.
#pragma once

#include "smoothing/move/pass.hpp"

namespace planish::detail {

enum class FlipAim {
  mend,     ///< raise the triangles that no move can: those that are inverted, or have no free node
  valence,  ///< bring nodes nearer to the number of triangles that they have room for, and leave quality to the moves
  quality,  ///< raise the worse of two triangles
  trial,    ///< flip any edge of a poor triangle, in the hope that moves then get further
};

struct FlipRule {
  FlipAim aim = FlipAim::quality;
  int passes = 1;    ///< at most; a node is in one flip of each
  double below = 1;  ///< an edge needs a cell under this quality
  double floor = 0;  ///< only moves that are still to come can excuse a new cell under this
  Guards guards{};
  double least_share = 1;         ///< of the worse cell's quality, that must be left if it counts on moves
  bool keeps_rectangles = false;  ///< their diagonals are the design of a grid
  int salt = 0;                   ///< varies the edges of a trial

  [[nodiscard]] PLANISH_INLINE bool counts_on_moves() const { return aim == FlipAim::valence || aim == FlipAim::trial; }
};

}  // namespace planish::detail
