// The one way in which a warning is given.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "planish/diagnostic.hpp"

namespace planish::detail {

/// Adds to the `diagnostics` and the `warnings` of a Mesh or a Report, unless they say this already.
template <class Holder>
void warn(Holder& holder, Code code, std::string message) {
  Diagnostic diagnostic{code, std::move(message)};
  if (std::ranges::count(holder.diagnostics, diagnostic) > 0) return;
  holder.warnings.push_back(diagnostic.message);
  holder.diagnostics.push_back(std::move(diagnostic));
}

}  // namespace planish::detail
