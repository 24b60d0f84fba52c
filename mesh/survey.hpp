// The few figures by which the smoothing is steered.
#pragma once

#include "mesh/reductions.hpp"

namespace planish::detail {

/// As keys: see angle_key.
struct Angles {
  double triangles = 4;  ///< the least
  double quads = 4;      ///< and polygons
  double greatest = 0;   ///< of all cells

  PLANISH_INLINE void merge(const Angles& other) {
    triangles = lesser(triangles, other.triangles);
    quads = lesser(quads, other.quads);
    greatest = greater(greatest, other.greatest);
  }
};

struct Survey {
  double worst = 1;           ///< over the cells that have a free node
  double worst_valid = 1;     ///< the same, over those that are not inverted
  double worst_triangle = 1;  ///< the same, over the triangles
  FixedSum total;             ///< of all cells' quality
  Index inverted = 0;
  Index mendable = 0;  ///< inverted cells that have a free node
  Index awake = 0;     ///< nodes that the next sweep would visit

  PLANISH_INLINE void add(double q, bool movable, bool triangle) {
    total.add(q);
    inverted += q <= 0;
    if (!movable) return;
    mendable += q <= 0;
    worst = lesser(worst, q);
    worst_valid = lesser(worst_valid, q > 0 ? q : 1.0);
    if (triangle && q > 0) worst_triangle = lesser(worst_triangle, q);
  }
  PLANISH_INLINE void merge(const Survey& other) {
    worst = lesser(worst, other.worst);
    worst_valid = lesser(worst_valid, other.worst_valid);
    worst_triangle = lesser(worst_triangle, other.worst_triangle);
    total.merge(other.total);
    inverted += other.inverted;
    mendable += other.mendable;
    awake += other.awake;
  }
};

}  // namespace planish::detail
