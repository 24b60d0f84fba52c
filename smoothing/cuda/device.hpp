// What the rest of the library knows of GPUs. A build without CUDA has absent.cpp behind it.
#pragma once

#include <string>
#include <vector>

#include "planish/smooth.hpp"

namespace planish::detail {

/// Throws DeviceError if there are none, saying why.
std::vector<Device> list_devices();

/// Whether this process has already paid for starting the device.
bool device_started(int device);

/// The device that holds the mesh's arrays. Throws ArgumentError if one of them is elsewhere.
int device_holding(const MeshView& mesh, bool flips);

/// Makes a device the calling thread's current one, for a while.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  [[maybe_unused]] int previous_ = -1;
};

}  // namespace planish::detail
