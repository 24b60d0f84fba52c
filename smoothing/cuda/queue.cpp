#include "smoothing/cuda/queue.hpp"

#include <algorithm>
#include <cstring>

#include "smoothing/stopwatch.hpp"

namespace planish::detail {
namespace {

/// Below this, pinning memory and waking threads cost more than they save.
bool is_small(const HostRows& host) {
  return host.stride == host.width && host.rows * host.width <= Channel::stage_bytes;
}

/// Rows without gaps can be cut anywhere.
HostRows divisible(const HostRows& host) {
  return host.stride == host.width ? HostRows{host.data, host.rows * host.width, 1, 1} : host;
}

}  // namespace

Queue::Queue(int device, bool external, void* stream, int threads)
    : channel_(Channel::acquire(device)),
      stream_(external ? static_cast<cudaStream_t>(stream) : channel_->stream),
      threads_(threads) {}

Queue::Call::Call(const Queue& queue) : queue_(queue) {
  if (!queue.channel().alive())
    throw DeviceError("the GPU has been reset since this smoother was made; make a new one");
}

Queue::Call::~Call() {
  if (cudaStreamSynchronize(queue_.stream()) != cudaSuccess) cudaGetLastError();  // any such error is already in flight
}

bool Queue::leave_callers_stream() {
  // A reset destroys streams, but not the memory that came from a pool.
  const bool alive = channel_->alive();
  stream_ = alive ? channel_->stream : cudaStreamPerThread;
  return alive;
}

Channel::Stage& Queue::stage(std::size_t piece) {
  Channel::Stage& stage = channel_->stages[piece % channel_->stages.size()];
  if (stage.done == nullptr) check(cudaEventCreateWithFlags(&stage.done, cudaEventDisableTiming), "creating an event");
  if (stage.memory == nullptr) check(cudaMallocHost(&stage.memory, Channel::stage_bytes), "pinning host memory");
  check(cudaEventSynchronize(stage.done), "a transfer");
  return stage;
}

void Queue::copy_rows(const HostRows& host, std::size_t first, std::size_t count, void* packed, bool to_host) {
  threads_.split(count, (std::size_t{256} << 10U) / host.width, [&](std::size_t begin, std::size_t end) {
    const std::size_t step = host.stride == host.width ? end - begin : 1;
    for (std::size_t row = begin; row < end; row += step) {
      char* theirs = host.data + (first + row) * host.stride;
      char* ours = static_cast<char*>(packed) + row * host.width;
      std::memcpy(to_host ? theirs : ours, to_host ? ours : theirs, step * host.width);
    }
  });
}

void Queue::upload(const HostRows& from, void* to) {
  if (from.rows == 0) return;
  const Stopwatch watch;
  if (is_small(from)) {
    check(cudaMemcpyAsync(to, from.data, from.rows * from.width, cudaMemcpyHostToDevice, stream_), "an upload");
  } else {
    const HostRows host = divisible(from);
    const std::size_t per_piece = Channel::stage_bytes / host.width;
    for (std::size_t first = 0; first < host.rows; first += per_piece) {
      const std::size_t count = std::min(per_piece, host.rows - first);
      const Channel::Stage& piece = stage(first / per_piece);
      copy_rows(host, first, count, piece.memory, false);
      char* target = static_cast<char*>(to) + first * host.width;
      check(cudaMemcpyAsync(target, piece.memory, count * host.width, cudaMemcpyHostToDevice, stream_), "an upload");
      check(cudaEventRecord(piece.done, stream_), "an upload");
    }
  }
  transfer_seconds_ += watch.seconds();
}

void Queue::download(const void* from, const HostRows& to) {
  if (to.rows == 0) return;
  finish();
  const Stopwatch watch;
  if (is_small(to)) {
    check(cudaMemcpyAsync(to.data, from, to.rows * to.width, cudaMemcpyDeviceToHost, stream_), "a download");
    finish("a download");
  } else {
    const HostRows host = divisible(to);
    const std::size_t per_piece = Channel::stage_bytes / host.width;
    const std::size_t pieces = (host.rows + per_piece - 1) / per_piece;
    const std::size_t ahead = channel_->stages.size() - 1;
    const auto rows_in = [&](std::size_t piece) { return std::min(per_piece, host.rows - piece * per_piece); };
    for (std::size_t next = 0; next < pieces + ahead; ++next) {
      if (next < pieces) {
        const Channel::Stage& piece = stage(next);
        const char* source = static_cast<const char*>(from) + next * per_piece * host.width;
        check(cudaMemcpyAsync(piece.memory, source, rows_in(next) * host.width, cudaMemcpyDeviceToHost, stream_),
              "a download");
        check(cudaEventRecord(piece.done, stream_), "a download");
      }
      if (next >= ahead)
        copy_rows(host, (next - ahead) * per_piece, rows_in(next - ahead), stage(next - ahead).memory, true);
    }
  }
  transfer_seconds_ += watch.seconds();
}

}  // namespace planish::detail
