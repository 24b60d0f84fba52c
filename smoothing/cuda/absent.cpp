// The CUDA back end of a build that has none.
#include "smoothing/cuda/device.hpp"
#include "smoothing/pipeline.hpp"

namespace planish {
namespace {

[[noreturn]] void refuse() { throw DeviceError("no GPU can be used: this build has no CUDA back end"); }

}  // namespace

void start_device(int /*device*/) { refuse(); }

namespace detail {

std::vector<Device> list_devices() { refuse(); }
bool device_started(int /*device*/) { return false; }
int device_holding(const MeshView& /*mesh*/, bool /*flips*/) { refuse(); }
DeviceScope::DeviceScope(int /*device*/) { refuse(); }
DeviceScope::~DeviceScope() {}  // not defaulted, since the other definition has work to do

std::unique_ptr<Pipeline> make_cuda_pipeline(const MeshView& /*mesh*/, const Options& /*options*/,
                                             const Tuning& /*tuning*/) {
  refuse();
}

}  // namespace detail
}  // namespace planish
