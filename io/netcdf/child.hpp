// A forked process that may crash or hang without harm to this one, and that cannot open a file or a socket.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>

namespace planish::io {

/// One end of the connection to a child. Both calls throw Broken if the other end has gone.
struct Channel {
  struct Broken {};

  int socket = -1;

  void send(const void* data, std::size_t bytes) const;
  void receive(void* data, std::size_t bytes) const;
};

/// The time and memory of the child, which holds this. Both grow with the bytes that it is asked to handle.
class Allowance {
 public:
  explicit Allowance(std::size_t memory_at_start) : memory_at_start_(memory_at_start) {}

  /// Runs work on so many further bytes. The process ends if that takes too long.
  void spend(std::size_t bytes, const std::function<void()>& work);

 private:
  std::size_t memory_at_start_;
  std::size_t bytes_ = 0;
};

class ChildProcess {
 public:
  /// The child has a copy of this process's memory, and ends when `serve` does. Throws std::system_error.
  explicit ChildProcess(const std::function<void(const Channel&, Allowance&)>& serve);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  [[nodiscard]] const Channel& channel() const { return channel_; }

 private:
  Channel channel_;
  pid_t id_ = -1;
};

}  // namespace planish::io
