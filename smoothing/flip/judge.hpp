// Which edge of a triangle to flip, if any.
#pragma once

#include "smoothing/flip/excess.hpp"
#include "smoothing/flip/rule.hpp"
#include "smoothing/move/guards.hpp"
#include "smoothing/surface/facing.hpp"
#include "smoothing/surface/gap.hpp"

namespace planish::detail {

/// The edge from node[0] to node[1] gives way to one between node[2], on its left, and node[3].
struct Flip {
  Index cell[2] = {none, none};  ///< on the left and on the right
  Index node[4] = {};
  Index rows[2][3] = {};  ///< what the cells become
  double quality[2] = {};
  float gain = 0;  ///< positive if the flip is wanted
};

struct FlipJudge {
  /// Rounding must not flip the diagonal of a square, or of any four nodes on a circle.
  static constexpr double least_rise = 1 + 1e-6;
  /// A flip lowers the sum of the squared excesses by twice its surplus, less 4. Inside a mesh the surplus is whole. At
  /// a boundary this leaves room for the error of `room_at`, and for nodes that move a little.
  static constexpr float least_surplus = 2.25F;
  /// No flip betters two triangles that are both better than half a square.
  static constexpr double unflippable = root3 / 2;
  /// Two triangles make a rectangle if they and their flips agree this closely in quality, as orderly cells do.
  static constexpr double rectangle_spread = 1.04;

  WorkingView mesh;
  InputView input;
  const Index* ids;
  Barriers barriers;
  FlipRule rule;
  const double* quality;
  const float* excess;         ///< for FlipAim::valence
  const std::uint8_t* barred;  ///< by id: the nodes that keep their valence. May be null
  SurfaceData surface;

  /// Whether `best_flip` could find one. Much quicker.
  [[nodiscard]] PLANISH_INLINE bool is_suspect(Index cell) const {
    if (rule.aim == FlipAim::valence) {
      const Index* at = mesh.cells[cell];
      const float a = excess[at[0]], b = excess[at[1]], c = excess[at[2]];
      return a + b + c == by_region || a + b + c - 3 * lesser(a, lesser(b, c)) > least_surplus;
    }
    const double q = quality[cell];
    if (rule.aim == FlipAim::mend && q > 0 && can_move(mesh.cells[cell])) return false;
    if (rule.aim == FlipAim::trial) return q < rule.below && can_move(mesh.cells[cell]);
    return q < lesser(rule.below, unflippable);
  }

  [[nodiscard]] PLANISH_FUNCTION Flip best_flip(Index cell) const {
    Flip best;
    if (!barriers.may_change(mesh.cells, cell)) return best;
    PLANISH_NO_UNROLL
    for (int place = 0; place < 3; ++place) {
      const Flip flip = judged(mesh.cells.corner(cell, place));
      const bool tie = flip.gain > 0 && flip.gain == best.gain;
      if (tie ? scramble(ids[flip.node[2]]) < scramble(ids[best.node[2]]) : flip.gain > best.gain) best = flip;
    }
    return best;
  }

 private:
  [[nodiscard]] PLANISH_INLINE bool can_move(const Index* triangle) const {
    return mesh.roles[triangle[0]] != Role::fixed || mesh.roles[triangle[1]] != Role::fixed ||
           mesh.roles[triangle[2]] != Role::fixed;
  }
  [[nodiscard]] PLANISH_INLINE bool is_held(Index node) const {
    return (mesh.held != nullptr && (mesh.held[node] & held_by_target) != 0) ||
           (barriers.unflipped != nullptr && barriers.unflipped[ids[node]] != 0);
  }
  [[nodiscard]] PLANISH_INLINE float excess_of(Index node, Index cell) const {
    return excess[node] != by_region ? excess[node] : excess_beside(mesh, barriers, node, cell);
  }

  /// Of the edge from a corner to its next neighbour.
  [[nodiscard]] PLANISH_INLINE Flip judged(Index corner) const {
    const CellTable& cells = mesh.cells;
    const Wedge wedge = cells.wedge(corner);
    Flip flip{.cell = {cells.cell_of(corner), none}, .node = {cells.node_at(corner), wedge.next, wedge.previous}};
    float surplus = 0;
    if (rule.aim == FlipAim::valence) {
      PLANISH_NO_UNROLL
      for (int k = 0; k < 3; ++k) surplus += (k < 2 ? 1.0F : -1.0F) * excess_of(flip.node[k], flip.cell[0]);
      // If the flip is wanted, this holds for one of its cells at least.
      if (!(surplus - excess_of(flip.node[2], flip.cell[0]) > least_surplus)) return {};
    }
    const Index other = corner_after(cells, mesh.fans, flip.node[1], flip.node[0]);
    if (other == none) return {};
    flip.cell[1] = cells.cell_of(other);
    flip.node[3] = cells.wedge(other).next;
    if (rule.aim == FlipAim::valence) {
      surplus -= excess_of(flip.node[3], flip.cell[0]);
      if (!(surplus > least_surplus)) return {};
    }
    if (!is_free_to_flip(flip)) return {};
    reconnect(flip);
    const double was = lesser(quality[flip.cell[0]], quality[flip.cell[1]]);
    const double now = lesser(flip.quality[0], flip.quality[1]);
    const double best =
        greater(greater(quality[flip.cell[0]], quality[flip.cell[1]]), greater(flip.quality[0], flip.quality[1]));
    if (rule.keeps_rectangles && best < rectangle_spread * lesser(was, now)) return {};
    const double share = rule.counts_on_moves() ? least_share(flip) : least_rise;
    if (!(now > 0 && now > share * was) || !keeps_guards(flip) || is_joined(flip.node[2], flip.node[3])) return {};
    if (mesh.heights != nullptr && !keeps_surface(flip)) return {};
    // Among flips of one surplus, the best cells go first; for quality, the worst.
    flip.gain = static_cast<float>(rule.aim == FlipAim::valence ? surplus + now : 2 - was + now * (least_rise - 1));
    if (rule.aim == FlipAim::trial) flip.gain = lot_of(flip);
    return flip;
  }

  /// From 1 to 2, and the same from either side of the edge.
  [[nodiscard]] PLANISH_INLINE float lot_of(const Flip& flip) const {
    const auto edge =
        static_cast<std::uint32_t>(scramble(ids[flip.node[0]]) + scramble(ids[flip.node[1]]) + scramble(rule.salt));
    return 1 + static_cast<float>(scramble(static_cast<Index>(edge >> 1U)) >> 9U) * 0x1p-23F;
  }

  [[nodiscard]] PLANISH_INLINE bool is_free_to_flip(const Flip& flip) const {
    const auto [left, right] = flip.cell;
    return barriers.may_change(mesh.cells, right) && barriers.same_region(left, right) &&
           barriers.same_labels(left, right) && !is_held(flip.node[0]) && !is_held(flip.node[1]) &&
           greater(mesh.fans.valence(flip.node[2]), mesh.fans.valence(flip.node[3])) < static_cast<int>(max_valence) &&
           !barriers.is_line(mesh, input, flip.node[0], flip.node[1]);
  }

  /// Whether two nodes share a cell.
  [[nodiscard]] PLANISH_INLINE bool is_joined(Index a, Index b) const {
    bool found = false;
    mesh.fans.for_each_corner(a, [&](Index corner) { found = found || mesh.cells.has(mesh.cells.cell_of(corner), b); });
    return found;
  }

  /// Each cell trades one end of the edge for the other's tip, which keeps its winding. It keeps the end that it had in
  /// the input, so a flip that is undone leaves no trace.
  PLANISH_INLINE void reconnect(Flip& flip) const {
    int at_home = 0;
    for (int side = 0; side < 2; ++side) {
      at_home += input.cells.has(flip.cell[side], mesh.input_node(flip.node[side])) ? 1 : 0;
      at_home -= input.cells.has(flip.cell[side], mesh.input_node(flip.node[1 - side])) ? 1 : 0;
    }
    for (int side = 0; side < 2; ++side) {
      const Index* old = mesh.cells[flip.cell[side]];
      const Index lost = flip.node[at_home < 0 ? side : 1 - side];
      for (int k = 0; k < 3; ++k) flip.rows[side][k] = old[k] == lost ? flip.node[3 - side] : old[k];
      const CellQuality measure{new_cell(flip, side), mesh.points, mesh.metric, mesh.heights};
      flip.quality[side] = measure.all_plain() ? measure.of_plain(0) : measure(0);
    }
  }

  /// A table of that one cell.
  [[nodiscard]] PLANISH_INLINE CellTable new_cell(const Flip& flip, int side) const {
    return {const_cast<Index*>(flip.rows[side]), mesh.cells.flags + flip.cell[side], 1};
  }

  [[nodiscard]] PLANISH_OUTLINED bool keeps_surface(const Flip& flip) const {
    const Positions at = mesh.positions();
    const Vector3 mean = unit(mesh.cells.normal(flip.cell[0], at) + mesh.cells.normal(flip.cell[1], at));
    const Vector3 normals[2] = {new_cell(flip, 0).normal(0, at), new_cell(flip, 1).normal(0, at)};
    if (dot(unit(normals[0]), unit(normals[1])) < least_leaning_cosine) return false;
    for (int side = 0; side < 2; ++side) {
      if (uprightness(normals[side], mesh.facings[flip.cell[side]], mean) < 0) return false;
      const Index near = triangle_near(mesh, flip.cell[side]);
      if (!gap_of_cell(input, surface, near, new_cell(flip, side), at, 0).is_within(surface)) return false;
    }
    return true;
  }

  [[nodiscard]] PLANISH_INLINE double least_share(const Flip& flip) const {
    bool moves = false;
    for (const Index node : flip.node) {
      if (rule.aim == FlipAim::valence && barred != nullptr && barred[ids[node]] != 0) return infinity;
      moves = moves || (mesh.roles[node] == Role::free && !is_held(node));
    }
    return moves ? rule.least_share : 1;
  }

  /// The floor is for cells with a free node and for those with none apart, or a poor cell could hide from the survey
  /// among the latter. Only mending may take one from there.
  [[nodiscard]] PLANISH_INLINE bool keeps_guards(const Flip& flip) const {
    for (int side = 0; side < 2; ++side) {
      const Index* row = flip.rows[side];
      const bool moves = can_move(row);
      double least = rule.floor;
      for (const Index cell : flip.cell) {
        if (rule.aim == FlipAim::mend || can_move(mesh.cells[cell]) == moves) least = lesser(least, quality[cell]);
      }
      if (flip.quality[side] < least && !(moves && rule.counts_on_moves())) return false;
      if (rule.guards.surely_within * flip.quality[side] >= 1) continue;
      for (int k = 0; k < 3; ++k) {
        const auto [a, b] = edges_at(mesh.positions(), row[k], new_cell(flip, side).wedge(k));
        if (is_beyond(rule.guards, a, b, rule.guards.triangle_cotangent)) return false;
      }
    }
    return true;
  }
};

}  // namespace planish::detail
