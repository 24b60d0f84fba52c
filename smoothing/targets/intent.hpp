// From the evidence at its nodes, what a cell was meant to be, and how sure that is.
//
// A cell is ordinary, and should be equilateral or square; or it is kept, and should be as it is less its noise. Where
// the mesh is so orderly that there is no noise to remove, the nodes are held.
#pragma once

#include "smoothing/targets/evidence.hpp"
#include "smoothing/zones.hpp"

namespace planish::detail {

/// Where this share of the nodes is orderly, the order is no accident. It is under 1 for the sake of a layer's edge.
inline constexpr float sure_order = 0.7F;
/// Two triangles vouch for four nodes, so a few chance pairs go far: among 10^7 noisy nodes, they reach 0.75.
inline constexpr float sure_order_of_triangles = 0.85F;
/// A mesher's unstructured cells meet as in a lattice at about two nodes in three.
inline constexpr float sure_lattice = 0.9F;
/// A lattice of quads has little noise in its stretch, so this share of it is sure there. That is a ratio of 1.5.
inline constexpr double sure_stretch_in_grid = 0.64;
/// Beside stretched triangles, this share of the stretch is taken for the same design fading out. That is a ratio
/// of 1.3.
inline constexpr double likely_stretch = 0.35;
/// What is sure vouches for what is likely over this many rings. Order has to reach round an aerofoil's nose, and
/// stretch across the gap between a shock and a layer, or the squares where a grid turns from wide cells to tall ones.
inline constexpr int rings_of_order = 6;
inline constexpr int rings_of_stretch = 12;
/// What no layer has at its wall, even round a nose: an angle of 135 degrees, or a node so many heights out of place.
inline constexpr double disturbed_bluntness = 1;
inline constexpr double disturbed_miss = 0.15;

template <class Outlook>
struct Intent {
  WorkingView mesh;
  Outlook outlook;
  const Evidence* evidence;
  double sure_stretch;  ///< in the units of Evidence

  [[nodiscard]] PLANISH_INLINE bool in_lattice(Index node) const { return evidence[node].lattice > sure_lattice; }
  [[nodiscard]] PLANISH_INLINE bool in_grid(Index node) const { return in_lattice(node) && has_four_quads(mesh, node); }
  [[nodiscard]] PLANISH_INLINE bool is_stretched_by(Index node, double least) const {
    return dot(evidence[node].stretch(), evidence[node].stretch()) > least * least;
  }

  [[nodiscard]] PLANISH_INLINE bool surely_ordered(Index node) const {
    return evidence[node].order > sure_order &&
           (evidence[node].order > sure_order_of_triangles || quads_at(mesh, node) > 0);
  }
  /// A node at a boundary has too few cells to be sure by.
  [[nodiscard]] PLANISH_INLINE bool surely_stretched(Index node) const {
    return mesh.roles[node] == Role::free &&
           is_stretched_by(node, sure_stretch * (in_grid(node) ? sure_stretch_in_grid : 1));
  }

  /// The nodes at a layer's rim cannot show order of their own: those where its quads end, and triangles' at its wall.
  [[nodiscard]] PLANISH_INLINE bool at_rim(Index node) const {
    const int quads = quads_at(mesh, node);
    if (mesh.roles[node] == Role::fixed || quads == mesh.fans.size(node)) return false;
    if (quads > 0) return true;
    bool at_wall = false;
    for_each_cell_at(mesh, node,
                     [&](const Corner& corner) { at_wall = at_wall || mesh.roles[corner.next] != Role::free; });
    const auto points = outlook.of_node(node);
    if (!at_wall || bluntness(mesh, points, node, points[node]) > disturbed_bluntness) return false;
    const Column column = column_among_triangles(mesh, points, node);
    const double miss = column.middle != none ? fit_among_triangles(mesh, points, column).miss_in_heights() : 0;
    return miss < disturbed_miss || !finite(miss);
  }

  [[nodiscard]] PLANISH_INLINE std::uint8_t order_mark(Index node, bool orderly) const {
    return zone::mark(orderly && surely_ordered(node), orderly || at_rim(node));
  }
  [[nodiscard]] PLANISH_INLINE std::uint8_t stretch_mark(Index node) const {
    const bool among_quads = quads_at(mesh, node) == mesh.fans.size(node);
    const bool fading = (!among_quads || in_lattice(node)) && is_stretched_by(node, likely_stretch);
    const bool halved = in_lattice(node) && among_halves(mesh, outlook.of_node(node), node);
    return zone::mark(surely_stretched(node), fading || halved || in_grid(node));
  }

  /// A cell is kept if its nodes are all held, or all in the stretched zone; and at that zone's edge, if it is
  /// stretched the zone's way.
  [[nodiscard]] PLANISH_INLINE bool keeps(Index cell, const std::uint8_t* stretched) const {
    const int size = mesh.cells.size(cell);
    int held = 0;
    int still = 0;
    int zoned = 0;
    for (int k = 0; k < size; ++k) {
      const Index node = mesh.cells[cell][k];
      held += mesh.held[node] != 0 ? 1 : 0;
      still += mesh.held[node] != 0 || mesh.roles[node] == Role::fixed ? 1 : 0;
      if (!zone::has(stretched[node])) continue;
      ++zoned;
      const Point common = evidence[node].stretch();
      const double least = sure_stretch_in_grid * sure_stretch * length(common);
      if (in_grid(node) || dot(sampled_stretch(mesh.cells, outlook.of_node(node), cell, false), common) > least)
        return true;
    }
    return zoned == size || (held > 0 && still == size);
  }
};

}  // namespace planish::detail
