#include "smoothing/cuda/device.hpp"

#include <utility>

#include "smoothing/cuda/channel.hpp"
#include "smoothing/cuda/check.hpp"

namespace planish::detail {
namespace {

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  int driver = 0;
  const bool no_driver = cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0;
  throw DeviceError(std::string("no GPU can be used: ") +
                    (no_driver ? "no NVIDIA driver is installed" : cudaGetErrorString(status)));
}

}  // namespace

std::vector<Device> list_devices() {
  std::vector<Device> devices;
  for (int index = 0, count = device_count(); index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading its properties");
    devices.push_back({index, properties.name, properties.totalGlobalMem, properties.major, properties.minor});
  }
  return devices;
}

bool device_started(int device) { return Channel::ever_acquired(device); }

int device_holding(const MeshView& mesh, bool flips) {
  device_count();
  std::vector<std::pair<const char*, const void*>> arrays = {{"points", mesh.points},
                                                             {"metric", mesh.metric},
                                                             {"pinned", mesh.pinned},
                                                             {"quality_before", mesh.quality_before},
                                                             {"quality", mesh.quality},
                                                             {"colors", mesh.colors},
                                                             {"reference", mesh.reference},
                                                             {"adapt", mesh.adapt.values},
                                                             {"adapted_metric", mesh.adapted_metric},
                                                             {"target_quality_before", mesh.target_quality_before},
                                                             {"target_quality", mesh.target_quality}};
  for (const auto& [what, values] : {std::pair{"connectivity", mesh.connectivity},
                                     {"offsets", mesh.offsets},
                                     {"regions", mesh.regions},
                                     {"lines", mesh.lines},
                                     {"line_tags", mesh.line_tags}}) {
    if (!values.empty()) arrays.emplace_back(what, values.data());
  }
  for (const FieldView& field : mesh.fields) arrays.emplace_back("a field", field.values);
  if (flips) {
    arrays.emplace_back("new_connectivity", mesh.new_connectivity);
    if (!mesh.labels.empty()) arrays.emplace_back("labels", mesh.labels.data());
    for (const FieldView& field : mesh.cell_fields) arrays.emplace_back("a cell field", field.values);
  }

  int device = -1;
  for (const auto& [what, pointer] : arrays) {
    if (pointer == nullptr) continue;
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, pointer), "looking up a pointer");
    if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
      throw ArgumentError(std::string(what) + " is not in device memory");
    }
    if (device >= 0 && attributes.device != device)
      throw ArgumentError(std::string(what) + " is not on the points' GPU");
    device = attributes.device;
  }
  return device;
}

DeviceScope::DeviceScope(int device) {
  const int count = device_count();
  if (device < 0 || device >= count) {
    throw DeviceError("there is no GPU " + std::to_string(device) + ": this machine has " + std::to_string(count));
  }
  int current = 0;
  check(cudaGetDevice(&current), "finding the current device");
  check(cudaSetDevice(device), "starting the device");
  cudaGetLastError();  // an error that the caller left behind is not ours
  if (current != device) previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_ >= 0 && cudaSetDevice(previous_) != cudaSuccess) cudaGetLastError();
}

}  // namespace planish::detail
