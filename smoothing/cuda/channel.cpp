#include "smoothing/cuda/channel.hpp"

#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "smoothing/cuda/check.hpp"

namespace planish::detail {
namespace {

struct Stock {
  cudaMemPool_t pool = nullptr;
  std::list<Channel> all;
  std::vector<Channel*> idle;
};

struct Registry {
  std::mutex mutex;
  std::map<int, Stock> devices;
};

/// Never destroyed: a Smoother with static storage may outlive any object of ours.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

/// Freed memory stays in the pool for the next job, up to a share of the device that a solver will not miss.
cudaMemPool_t make_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the memory size");
  std::uint64_t kept = total / 16;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "setting up the memory pool");
  return pool;
}

/// Each context has a default stream of its own, and no two streams of a process ever have the same id.
cudaError_t identify_context(unsigned long long& context) { return cudaStreamGetId(cudaStreamLegacy, &context); }

Channel make_channel(int device, cudaMemPool_t pool) {
  Channel channel{.device = device, .pool = pool};
  check(identify_context(channel.context), "finding its context");
  check(cudaDeviceGetAttribute(&channel.multiprocessors, cudaDevAttrMultiProcessorCount, device), "reading its size");
  check(cudaStreamCreateWithFlags(&channel.stream, cudaStreamNonBlocking), "creating a stream");
  check(cudaHostAlloc(&channel.mailbox, Channel::mailbox_bytes, cudaHostAllocMapped), "pinning host memory");
  return channel;
}

}  // namespace

bool Channel::alive() const {
  unsigned long long current = 0;
  if (identify_context(current) == cudaSuccess) return current == context;
  cudaGetLastError();
  return false;
}

Channel::Lease Channel::acquire(int device) {
  const std::lock_guard lock(registry().mutex);
  Stock& stock = registry().devices[device];
  if (stock.pool == nullptr) stock.pool = make_pool(device);
  // A reset has already freed what those held. Pools belong to the device, and outlast it.
  std::erase_if(stock.idle, [](const Channel* channel) { return !channel->alive(); });
  if (stock.idle.empty()) {
    stock.idle.reserve(stock.all.size() + 1);  // so that Release cannot fail
    return Lease(&stock.all.emplace_back(make_channel(device, stock.pool)));
  }
  Lease lease(stock.idle.back());
  stock.idle.pop_back();
  return lease;
}

void Channel::Release::operator()(Channel* channel) const {
  const std::lock_guard lock(registry().mutex);
  registry().devices[channel->device].idle.push_back(channel);
}

bool Channel::ever_acquired(int device) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().devices.find(device);
  return found != registry().devices.end() && !found->second.all.empty();
}

}  // namespace planish::detail
