// The exceptions that the library throws. A throw leaves the caller's arrays and files as they were.
#pragma once

#include <stdexcept>
#include <string>

#include "planish/diagnostic.hpp"

namespace planish {

/// The base of all the library's exceptions. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(Code cause, const std::string& message) : std::runtime_error(message), code_(cause) {}

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_ = Code::other;
};

/// An option or an argument is wrong, whatever the mesh holds.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

/// The mesh cannot be smoothed. The message names the node or the cell.
class MeshError : public Error {
 public:
  using Error::Error;
};

/// A file cannot be read or written. The message names the file and the place.
class FileError : public Error {
 public:
  using Error::Error;
};

/// There is no GPU, a launch failed, or device memory ran out.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace planish
