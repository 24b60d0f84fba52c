// A placement decides where a node really lands when a step asks to move it. It holds its own data, and numbers nodes
// as the input mesh does, so a flip does not concern it.
#pragma once

#include "mesh/space.hpp"

namespace planish::detail {

template <class Exec>
struct Workspace;

/// For a node on a curve; otherwise zero. Here and below, V is a Point, or on a curved surface a Vector3.
template <class V>
struct TrackIn {
  V heading;  ///< the unit direction in which `arc` grows
  double arc;
};

template <class V>
struct PlaceIn {
  V at;
  TrackIn<V> track;
  Index edge[2] = {none, none};  ///< the input's edge that a node on a curve is on
};

using Track = TrackIn<Point>;
using Place = PlaceIn<Point>;

/// What a placement may leave out. It must add:
///
///   template <class Exec> static Self prepare(Workspace<Exec>&);   on the host, at the start of each call
///   bool active() const;                                           if not, nothing else is called
///   template <class V> void constrain(Index node, const TrackIn<V>& from, const V& offset, PlaceIn<V>& to) const;
struct Placement {
  /// One that acts only on sliding nodes is left out of the kernels for simple ones.
  static constexpr bool only_slides = false;
  /// Gives the node's present track, if it has one.
  template <class V>
  PLANISH_INLINE void describe(Index /*node*/, TrackIn<V>& /*here*/) const {}
  /// The node has moved.
  PLANISH_INLINE void commit(Index /*node*/, double /*arc*/) const {}
  /// Remembers what `commit` has changed, or goes back to it.
  template <class Exec>
  void checkpoint(Exec& /*exec*/) const {}
  template <class Exec>
  void roll_back(Exec& /*exec*/) const {}
};

/// Placements that act in turn, each on what the last left.
template <class... Parts>
struct PlacementChain : Parts... {
  template <class Exec>
  static PlacementChain prepare(Workspace<Exec>& workspace) {
    return {Parts::prepare(workspace)...};
  }

  /// Whether any acts on simple nodes, or on any nodes.
  template <bool Simple>
  [[nodiscard]] PLANISH_INLINE bool any_acts() const {
    return (acts<Parts, Simple>() || ...);
  }

  template <class V = Point>
  [[nodiscard]] PLANISH_INLINE TrackIn<V> track(Index node) const {
    TrackIn<V> here{};
    ((part<Parts>().active() ? part<Parts>().describe(node, here) : void()), ...);
    return here;
  }
  /// `wanted` is where the offset alone would take the node.
  template <bool Simple, class V>
  [[nodiscard]] PLANISH_INLINE PlaceIn<V> land(Index node, const TrackIn<V>& from, const V& offset,
                                               const V& wanted) const {
    PlaceIn<V> to{wanted, {}};
    ((acts<Parts, Simple>() ? part<Parts>().constrain(node, from, offset, to) : void()), ...);
    return to;
  }
  PLANISH_INLINE void moved(Index node, double arc) const {
    ((part<Parts>().active() ? part<Parts>().commit(node, arc) : void()), ...);
  }
  template <class Exec>
  void checkpoint(Exec& exec) const {
    ((part<Parts>().active() ? part<Parts>().checkpoint(exec) : void()), ...);
  }
  template <class Exec>
  void roll_back(Exec& exec) const {
    ((part<Parts>().active() ? part<Parts>().roll_back(exec) : void()), ...);
  }

 private:
  template <class Part, bool Simple>
  [[nodiscard]] PLANISH_INLINE bool acts() const {
    return !(Simple && Part::only_slides) && part<Part>().active();
  }
  template <class Part>
  [[nodiscard]] PLANISH_INLINE const Part& part() const {
    return *this;
  }
};

}  // namespace planish::detail
