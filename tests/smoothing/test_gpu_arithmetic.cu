// The GPU's short reciprocal and square root, on which the same bits everywhere depend.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <vector>

#include "mesh/algebra.hpp"
#include "smoothing/cuda/queue.hpp"

namespace planish::detail {
namespace {

__global__ void apply(std::uint32_t first, std::uint32_t count, float* results) {
  const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float x = __uint_as_float(first + i);
  results[3 * i] = inverse(x);
  results[3 * i + 1] = inverse(-x);
  results[3 * i + 2] = root(x);
}

}  // namespace

TEST_CASE("the reciprocal and the root of every float from 1e-30 to 1e30 are IEEE's" * doctest::test_suite("gpu")) {
  constexpr std::uint32_t batch = 1U << 22U;
  constexpr unsigned block = 256;
  Queue queue(0, false, nullptr, 0);
  const auto on_device = queue.allocate<float>(3 * batch);
  std::vector<float> results(3 * batch);
  std::size_t wrong_reciprocals = 0;
  std::size_t wrong_roots = 0;
  for (auto first = std::bit_cast<std::uint32_t>(1e-30F); std::bit_cast<float>(first) <= 1e30F; first += batch) {
    apply<<<blocks_for(batch, block), block, 0, queue.stream()>>>(first, batch, on_device.data());
    check_launch("apply");
    queue.download(on_device.data(), {reinterpret_cast<char*>(results.data()), 3 * batch, 4, 4});
    for (std::uint32_t i = 0; i < batch; ++i) {
      const auto x = std::bit_cast<float>(first + i);
      wrong_reciprocals += results[3 * i] != 1 / x || results[3 * i + 1] != -1 / x;
      wrong_roots += results[3 * i + 2] != std::sqrt(x);
    }
  }
  CHECK(wrong_reciprocals == 0);
  CHECK(wrong_roots == 0);
}

}  // namespace planish::detail
