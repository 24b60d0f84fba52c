// The netCDF library trusts the counts in a classic file's header, so they are checked before it sees them.
#pragma once

#include "io/reading.hpp"

namespace planish::io {

/// Throws FileError unless all that the header declares lies in the file. Returns the header's length.
std::size_t screen_classic_netcdf(const InputFile& file);

}  // namespace planish::io
