#include "io/netcdf/child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

namespace planish::io {
namespace {

/// Enough to open a file of some thousand variables.
constexpr std::size_t least_seconds = 5;
constexpr std::size_t least_memory = std::size_t{512} << 20U;
/// Deflate at its highest level is a few times faster.
constexpr std::size_t bytes_per_second = std::size_t{2} << 20U;
/// A value can be in the answer, in a chunk, in a filter and in a conversion at once.
constexpr std::size_t copies = 4;
/// A lock that another thread held at the fork uses no processor time. The clock finds that, but spares a busy machine.
constexpr std::size_t clock_seconds_per_second = 20;

template <class Byte, class Call>
void move_all(Byte* data, std::size_t bytes, const Call& call) {
  while (bytes > 0) {
    const ssize_t moved = call(data, bytes);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw Channel::Broken();
    data += moved;
    bytes -= moved;
  }
}

/// The soft one, which can rise again.
bool set_limit(decltype(RLIMIT_CPU) resource, rlim_t wanted) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  return setrlimit(resource, &limit) == 0;
}

/// 0 if it is not known.
std::size_t address_space() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// Leaves the socket as the standard input, and nothing else: no terminal, no client of the service, no signal handler.
bool detach(int socket) {
  sigset_t blocked;
  sigfillset(&blocked);  // a fault ends a process that blocks it
  for (const int signal : {SIGABRT, SIGALRM, SIGXCPU}) {
    std::signal(signal, SIG_DFL);
    sigdelset(&blocked, signal);
  }
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  alarm(clock_seconds_per_second * least_seconds);  // before anything takes a lock
  prctl(PR_SET_DUMPABLE, 0);
  if (dup2(socket, STDIN_FILENO) < 0) return false;
  closefrom(STDIN_FILENO + 1);
  return true;
}

bool forbid_files() {
  const rlimit no_files{0, 0};
  return setrlimit(RLIMIT_NOFILE, &no_files) == 0 || set_limit(RLIMIT_NOFILE, 0);  // Valgrind keeps the hard limit
}

}  // namespace

void Channel::send(const void* data, std::size_t bytes) const {
  move_all(static_cast<const char*>(data), bytes,
           [&](const char* rest, std::size_t left) { return ::send(socket, rest, left, MSG_NOSIGNAL); });
}

void Channel::receive(void* data, std::size_t bytes) const {
  move_all(static_cast<char*>(data), bytes, [&](char* rest, std::size_t left) { return recv(socket, rest, left, 0); });
}

void Allowance::spend(std::size_t bytes, const std::function<void()>& work) {
  bytes_ += bytes;
  const std::size_t seconds = least_seconds + bytes_ / bytes_per_second;
  set_limit(RLIMIT_CPU, seconds);
  if (memory_at_start_ != 0) set_limit(RLIMIT_AS, memory_at_start_ + least_memory + copies * bytes_);
  alarm(clock_seconds_per_second * seconds);
  work();
  alarm(0);
}

ChildProcess::ChildProcess(const std::function<void(const Channel&, Allowance&)>& serve) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  id_ = fork();
  if (id_ == 0) {
    // Nothing may return or unwind into the parent's code, or run its exit handlers.
    try {
      if (!detach(ends[1])) _exit(1);
      Allowance allowance(address_space());
      if (forbid_files()) serve({STDIN_FILENO}, allowance);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  const int error = errno;
  close(ends[1]);
  channel_.socket = ends[0];
  if (id_ > 0) return;
  close(ends[0]);
  throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() {
  // If the program reaps all its children itself, the id of one that has ended may be another process's by now.
  if (waitpid(id_, nullptr, WNOHANG) == 0) {
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  close(channel_.socket);
}

}  // namespace planish::io
