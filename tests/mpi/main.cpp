// Runs the tests on each rank, on the back end that --backend= names, with allocations that can be made to fail.
#include <doctest/doctest.h>
#include <malloc.h>

#include <cstdlib>
#include <new>
#include <utility>

#include "tests/mpi/support.hpp"

namespace {

thread_local long allocations = 0, failing = -1;

bool allocation_fails() { return allocations++ == failing; }

}  // namespace

long planish::test::fail_allocation_after(long count) {
  failing = count;
  return std::exchange(allocations, 0);
}

// The library's large arrays come from here.
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocation_fails() ? nullptr : memalign(alignment, size);
}

void* operator new(std::size_t size) {
  void* memory = allocation_fails() ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int status = planish::test::run_on_chosen_backend(argc, argv);
  MPI_Finalize();
  return status;
}
