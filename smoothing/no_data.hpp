// The values of a field that stand for missing data.
#pragma once

#include "mesh/algebra.hpp"

namespace planish::detail {

/// Either may be NaN, which matches nothing.
struct NoData {
  double given;  ///< Options::no_data, which replaces the usual values
  double fill;   ///< the field's own

  PLANISH_INLINE bool operator()(double value) const {
    if (!finite(value) || matches(value, fill)) return true;
    if (finite(given)) return matches(value, given);
    // Those of ADCIRC and SCHISM, of GIS rasters, and of NetCDF and most codes that take a huge number.
    return value == -99999 || value == -9999 || magnitude(static_cast<float>(value)) >= 1e30F;
  }

 private:
  /// The value or its marker may have been through single precision, unless that makes it zero or infinite.
  PLANISH_INLINE static bool matches(double value, double marker) {
    const double rounded = nearest_float(marker);
    return value == marker || (nearest_float(value) == rounded && rounded != 0 && finite(rounded));
  }
};

}  // namespace planish::detail
