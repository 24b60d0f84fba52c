#include "mesh/threads.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>

namespace planish::detail {
namespace {

/// In cores. A group without a quota holds "max" (version 2) or -1 (version 1) in its place.
std::optional<int> quota_of_group(const std::filesystem::path& group) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (time <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(time / period), std::numeric_limits<int>::max()));
}

}  // namespace

std::optional<int> cpu_quota(const std::string& membership, const std::string& mount) {
  std::optional<int> tightest;
  std::ifstream groups(membership);
  std::string id;
  std::string controllers;
  std::string name;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, name)) {
    const bool version_2 = controllers.empty();
    if (!version_2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may have its own group mounted as the top one, under a name that still starts from the host's top.
    std::filesystem::path group = std::filesystem::path(mount) / (version_2 ? "" : "cpu");
    for (const std::filesystem::path& part : std::filesystem::path(name)) {
      group /= part.relative_path();
      if (const std::optional<int> quota = quota_of_group(group))
        tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

struct Threads::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Threads::Threads(int count)
    : count_(count == 1   ? 1
             : count == 0 ? cores()
                          : std::min(count, tbb::info::default_concurrency())) {}
Threads::~Threads() = default;

int Threads::cores() {
  // TBB heeds a quota only from version 2022.3.
  static const std::optional<int> quota = cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  const int allowed = tbb::info::default_concurrency();
  return std::min(allowed, quota.value_or(allowed));
}

void Threads::split(std::size_t size, std::size_t grain, const Work& work) {
  if (count_ == 1 || size <= grain) return work(0, size);
  if (!arena_) arena_ = std::make_unique<Arena>(count_);
  arena_->execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, grain),
                      [&](const tbb::blocked_range<std::size_t>& range) { work(range.begin(), range.end()); });
  });
}

}  // namespace planish::detail
