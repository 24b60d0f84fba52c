// Preloaded into the tests' ranks. One that waits yields its core, and on a busy machine a compiler then keeps that for
// a whole time slice, at each of thousands of messages. A rank that sleeps instead gets it back at once.
#include <sched.h>
#include <unistd.h>

int sched_yield() noexcept {
  constexpr useconds_t nap = 20;
  return usleep(nap);
}
