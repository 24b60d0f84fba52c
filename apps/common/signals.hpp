// Putting off Ctrl-C and its kin while there are temporary files to clear away.
#pragma once

#include <array>
#include <csignal>

namespace planish::app {

/// While one lives, signals that would end the process are only counted. Its destructor delivers the last of them.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  /// How many have arrived. Safe from any thread.
  static int count();
  /// Marks those that have arrived as dealt with.
  static void dismiss();

 private:
  static constexpr std::array<int, 4> signals_{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  std::array<struct sigaction, signals_.size()> previous_{};
};

}  // namespace planish::app
