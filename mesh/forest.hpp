// Sets that many threads may join at once.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// Union-find without locks. A parent is always lower than its child, so whatever the order of
/// the unions, each set ends with its lowest member as the root.
///
/// Races are safe. Only a root is ever linked, by a compare-and-swap that fails if it has stopped being one. Any other
/// store replaces a member's parent by an ancestor, so a stale value is still in the same set, and still lower.
struct Forest {
  Index* parent;

  [[nodiscard]] PLANISH_INLINE Index root_of(Index x) const {
    for (Index up = atomic_load(parent + x); up != x; up = atomic_load(parent + x)) {
      const Index higher = atomic_load(parent + up);
      if (higher != up) atomic_store(parent + x, higher);
      x = higher;
    }
    return x;
  }

  PLANISH_INLINE void join(Index a, Index b) const {
    do {
      a = root_of(a);
      b = root_of(b);
    } while (a != b && !atomic_replace(parent + greater(a, b), greater(a, b), lesser(a, b)));
  }
};

}  // namespace planish::detail
