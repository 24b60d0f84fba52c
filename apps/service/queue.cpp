#include "apps/service/queue.hpp"

#include "apps/service/request.hpp"

namespace planish::app {

Queue::Place::Place(Queue& queue) : queue_(queue) {
  const std::lock_guard lock(queue_.mutex_);
  if (queue_.counts_.running + queue_.counts_.waiting >= queue_.max_running_ + queue_.max_waiting_) {
    throw HttpError(429, "the queue is full (--queue): try again later");
  }
  ++queue_.counts_.waiting;
}

Queue::Place::~Place() {
  const std::lock_guard lock(queue_.mutex_);
  --(running_ ? queue_.counts_.running : queue_.counts_.waiting);
  queue_.ready_.remove(this);
  queue_.changed_.notify_all();
}

void Queue::Place::wait_for_turn(const std::function<void()>& checkpoint) {
  std::unique_lock lock(queue_.mutex_);
  queue_.ready_.push_back(this);
  while (queue_.ready_.front() != this || queue_.counts_.running == queue_.max_running_) {
    checkpoint();
    queue_.changed_.wait_for(lock, std::chrono::milliseconds(50));
  }
  queue_.ready_.pop_front();
  --queue_.counts_.waiting;
  ++queue_.counts_.running;
  running_ = true;
  queue_.changed_.notify_all();
}

Queue::Counts Queue::counts() {
  const std::lock_guard lock(mutex_);
  return counts_;
}

}  // namespace planish::app
