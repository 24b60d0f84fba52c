// The netCDF library, in a process of its own. On a damaged netCDF-4 file HDF5 can crash or hang, and it follows a
// file's references to others without asking. The library is also not safe for threads.
#pragma once

#include <iosfwd>
#include <span>
#include <string_view>

#include "io/netcdf/child.hpp"
#include "io/netcdf/header.hpp"

namespace planish::io {

/// One file in memory. The library never gets a path, which it could take for a URL.
class NetcdfLibrary {
 public:
  /// What every call throws.
  struct Failure {
    std::string cause;
  };
  enum class Values { text, int64, float32, float64 };

  NetcdfLibrary(std::string_view bytes, bool writable);

  [[nodiscard]] const NetcdfHeader& header() const { return header_; }

  /// All the values of a variable, which is given by its place in the header.
  void get(std::size_t variable, Values type, std::span<std::byte> values) const;
  void put(std::size_t variable, Values type, std::span<const std::byte> values);
  /// Writes the first bytes of the file as it is now. The last call.
  void save(std::ostream& out, std::size_t most_bytes);

 private:
  ChildProcess child_;
  NetcdfHeader header_;
};

}  // namespace planish::io
