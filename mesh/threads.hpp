// Splits a range among threads. The one place that knows the threading library.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace planish::detail {

/// The tightest CPU quota on a process's control groups (version 1 or 2) and their ancestors, in cores, rounded up.
/// `membership` is the file that lists its groups, and `mount` the folder that holds them.
std::optional<int> cpu_quota(const std::string& membership, const std::string& mount);

class Threads {
 public:
  using Work = std::function<void(std::size_t begin, std::size_t end)>;

  /// No more than there are cores; 0 takes cores().
  explicit Threads(int count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  /// Those that this process may run on, or fewer under a CPU quota.
  static int cores();
  [[nodiscard]] int count() const { return count_; }

  /// Covers 0 to `size` with pieces of about `grain` or more. A small range stays on the calling thread.
  void split(std::size_t size, std::size_t grain, const Work& work);

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace planish::detail
