// Where a node really lands when a method asks to move it: on its rail, within its reach, and representable.
#pragma once

#include "smoothing/move/scene.hpp"

namespace planish::detail {

struct Place {
  Point at;
  Point heading;  ///< for a sliding node, the unit direction in which `arc` grows; otherwise zero
  double arc;
};

PLANISH_INLINE bool slides(const Scene& scene, Index node) {
  return scene.rails != nullptr && scene.roles[node] == Role::sliding;
}

/// Walks the input polyline from the node's own vertex, as far as `arc` or the next fixed node.
///
/// Each bend passed takes the node off the line of the edge that it left behind, and the outline then cuts that
/// corner. The walk ends where the distance from that line reaches the tolerance.
PLANISH_INLINE Place slide_to(const Scene& scene, Index node, double arc) {
  const Point* input = scene.input.points;
  const double sign = arc < 0 ? -1 : 1;
  Index here = node;
  Index ahead = scene.rails[node].ends[arc < 0 ? 0 : 1];
  const Point behind = input[node] - input[scene.rails[node].ends[arc < 0 ? 1 : 0]];
  const double shortest = lesser(length(behind), length(input[ahead] - input[node]));
  double allowance = lesser(scene.rail_tolerance, 0.02 * shortest);
  const double wanted = scene.reach != nullptr ? lesser(sign * arc, scene.reach[node]) : sign * arc;
  Point heading = (1 / length(behind)) * behind;
  double bend = 0;
  for (double gone = 0;;) {
    const Point edge = input[ahead] - input[here];
    const double size = length(edge);
    bend += length((1 / size) * edge - heading);
    heading = (1 / size) * edge;
    const double left = (wanted - gone) * bend > allowance ? allowance / bend : wanted - gone;
    if (!(left > size) || scene.roles[ahead] != Role::sliding) {
      const double last = lesser(left, size);
      return {input[here] + (last / size) * edge, sign * heading, sign * (gone + last)};
    }
    gone += size;
    allowance -= size * bend;
    const Rail rail = scene.rails[ahead];
    const Index further = rail.ends[0] == here ? rail.ends[1] : rail.ends[0];
    here = ahead;
    ahead = further;
  }
}

PLANISH_INLINE Place current_place(const Scene& scene, Index node) {
  if (!slides(scene, node)) return {scene.points[node], {0, 0}, 0};
  return {scene.points[node], slide_to(scene, node, scene.arcs[node]).heading, scene.arcs[node]};
}

PLANISH_INLINE Place constrained_place(const Scene& scene, Index node, const Place& from, const Point& offset) {
  Place to{from.at + offset, {0, 0}, 0};
  if (slides(scene, node)) {
    to = slide_to(scene, node, from.arc + dot(offset, from.heading));
  } else if (scene.reach != nullptr) {
    const Point origin = scene.input.points[node];
    const double distance = length(to.at - origin);
    if (distance > scene.reach[node]) to.at = origin + (scene.reach[node] / distance) * (to.at - origin);
  }
  if (scene.single_precision) to.at = {static_cast<float>(to.at.x), static_cast<float>(to.at.y)};
  return to;
}

}  // namespace planish::detail
