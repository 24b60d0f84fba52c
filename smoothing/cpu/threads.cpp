#include "smoothing/cpu/threads.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace planish::detail {

struct Threads::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Threads::Threads(int count) : count_(count == 1 ? 1 : count == 0 ? cores() : std::min(count, cores())) {}
Threads::~Threads() = default;

int Threads::cores() { return tbb::info::default_concurrency(); }

void Threads::split(std::size_t size, std::size_t grain, const Work& work) {
  if (count_ == 1 || size <= grain) return work(0, size);
  if (!arena_) arena_ = std::make_unique<Arena>(count_);
  arena_->execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, grain),
                      [&](const tbb::blocked_range<std::size_t>& range) { work(range.begin(), range.end()); });
  });
}

}  // namespace planish::detail
