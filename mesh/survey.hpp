// The few figures by which the smoothing is steered.
#pragma once

#include "mesh/reductions.hpp"

namespace planish::detail {

struct Survey {
  double worst = 1;        ///< over the cells that have a free node
  double worst_valid = 1;  ///< the same, over those that are not inverted
  FixedSum total;          ///< of all cells' quality
  Index inverted = 0;
  Index mendable = 0;  ///< inverted cells that have a free node
  Index awake = 0;     ///< nodes that the next sweep would visit

  PLANISH_INLINE void add(double q, bool movable) {
    total.add(q);
    inverted += q <= 0;
    if (!movable) return;
    mendable += q <= 0;
    worst = lesser(worst, q);
    worst_valid = lesser(worst_valid, q > 0 ? q : 1.0);
  }
  PLANISH_INLINE void merge(const Survey& other) {
    worst = lesser(worst, other.worst);
    worst_valid = lesser(worst_valid, other.worst_valid);
    total.merge(other.total);
    inverted += other.inverted;
    mendable += other.mendable;
    awake += other.awake;
  }
};

}  // namespace planish::detail
