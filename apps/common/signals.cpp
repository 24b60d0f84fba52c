#include "apps/common/signals.hpp"

#include <atomic>
#include <cstddef>

namespace planish::app {
namespace {

std::atomic<int> arrived{0};
std::atomic<int> last{0};

void note(int signal) {
  last = signal;
  ++arrived;
}

}  // namespace

DeferredSignals::DeferredSignals() {
  struct sigaction action {};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < signals_.size(); ++i) {
    sigaction(signals_[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(signals_[i], &action, nullptr);  // nohup keeps its meaning
  }
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t i = 0; i < signals_.size(); ++i) sigaction(signals_[i], &previous_[i], nullptr);
  if (arrived.exchange(0) > 0) std::raise(last);
}

int DeferredSignals::count() { return arrived; }

void DeferredSignals::dismiss() { arrived = 0; }

}  // namespace planish::app
