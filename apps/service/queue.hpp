// Lets a few jobs run and a few more wait, first come, first served.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

namespace planish::app {

class Queue {
 public:
  Queue(int max_running, int max_waiting) : max_running_(max_running), max_waiting_(max_waiting) {}

  /// A job's place, held from before its upload until it is done, so that the queue bounds memory too.
  class Place {
   public:
    /// Throws HttpError if the queue is full.
    explicit Place(Queue& queue);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    /// Returns when the job may run. Calls `checkpoint` now and then, which gives up by throwing.
    void wait_for_turn(const std::function<void()>& checkpoint);

   private:
    Queue& queue_;
    bool running_ = false;
  };

  struct Counts {
    int running = 0;
    int waiting = 0;
  };
  [[nodiscard]] Counts counts();

 private:
  int max_running_;
  int max_waiting_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Counts counts_;
  std::list<const Place*> ready_;  ///< those that wait only for their turn
};

}  // namespace planish::app
