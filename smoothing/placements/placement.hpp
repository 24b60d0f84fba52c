// A placement decides where a node really lands when a step asks to move it. It holds its own data, and numbers nodes
// as the input mesh does, so rebuilding the working mesh does not concern it.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

template <class Exec>
struct Workspace;

struct Place {
  Point at;
  Point heading;  ///< for a node on a curve, the unit direction in which `arc` grows; otherwise zero
  double arc;
};

/// What a placement may leave out. It must add:
///
///   template <class Exec> static Self prepare(Workspace<Exec>&);   on the host, at the start of each call
///   bool active() const;                                           if not, nothing else is called
///   void constrain(Index node, const Place& from, const Point& offset, Place& to) const;
struct Placement {
  /// Adds what it knows to the node's present place.
  PLANISH_INLINE void describe(Index /*node*/, Place& /*here*/) const {}
  /// The node has moved.
  PLANISH_INLINE void commit(Index /*node*/, const Place& /*to*/) const {}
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

  [[nodiscard]] bool any_active() const { return (part<Parts>().active() || ...); }

  [[nodiscard]] PLANISH_INLINE Place present_place(Index node, const Point& at) const {
    Place here{at, {0, 0}, 0};
    ((part<Parts>().active() ? part<Parts>().describe(node, here) : void()), ...);
    return here;
  }
  [[nodiscard]] PLANISH_INLINE Place land(Index node, const Place& from, const Point& offset) const {
    Place to{from.at + offset, {0, 0}, 0};
    ((part<Parts>().active() ? part<Parts>().constrain(node, from, offset, to) : void()), ...);
    return to;
  }
  PLANISH_INLINE void moved(Index node, const Place& to) const {
    ((part<Parts>().active() ? part<Parts>().commit(node, to) : void()), ...);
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
  template <class Part>
  [[nodiscard]] PLANISH_INLINE const Part& part() const {
    return *this;
  }
};

}  // namespace planish::detail
