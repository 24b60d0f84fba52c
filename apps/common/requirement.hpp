// --require: limits that the figures of a result must keep.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planish/smooth.hpp"

namespace planish::app {

struct Requirement {
  std::string key;
  bool at_least = true;  ///< else at most
  double limit = 0;

  /// As it is asked for: "min_angle>=30".
  [[nodiscard]] std::string text() const;
};

struct Miss {
  Requirement requirement;
  double value = 0;
};

/// From "KEY>=X" or "KEY<=X". The keys of `change` exist only when `smoothing`. Throws ArgumentError.
Requirement parse_requirement(std::string_view text, bool smoothing);

/// What only some meshes are measured for.
struct Measured {
  bool orthogonality;
  bool bed;
};

/// Throws ArgumentError if one is about a figure that will not be measured, or a field that is not resampled.
void check_measured(const std::vector<Requirement>& requirements, const std::vector<std::string>& field_names,
                    const Measured& measured);

/// A figure that is not a number misses any limit.
std::vector<Miss> misses(const std::vector<Requirement>& requirements, const Report& report,
                         const std::vector<std::string>& field_names);

}  // namespace planish::app
