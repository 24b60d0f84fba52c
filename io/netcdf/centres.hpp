// The centres that programs give faces and edges, and how to tell which of them a file has.
#pragma once

#include "io/netcdf/net.hpp"

namespace planish::io {

struct CentreRule {
  enum class Kind {
    centroid,
    mean,                ///< of the corners
    solvers,             ///< D-Flow FM's circumcentre: it heeds only the sides that are shared, and stays in the face
    inner_circumcentre,  ///< it stays in the face
    circumcentre,
  };
  Kind kind = Kind::centroid;
  LocalMap::Kind if_degrees = LocalMap::Kind::degrees;

  [[nodiscard]] Point centre_of(NodeSpan nodes, const Places& places, const SideCounts& sides) const;
};

/// The rule that comes closest to these centres, if any is close. On a regular grid all agree, and then
/// `circumcentres` decides.
std::optional<CentreRule> rule_behind(std::span<const Point> centres, const NodeLists& lists, const Places& places,
                                      const SideCounts& sides, bool circumcentres);

}  // namespace planish::io
