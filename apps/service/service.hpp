// `planish serve`: what each request means.
#pragma once

#include <functional>
#include <string>

#include "apps/service/config.hpp"
#include "apps/service/queue.hpp"
#include "apps/service/request.hpp"

namespace planish::app {

class Service {
 public:
  /// Checks the config and warms the GPU. Of `defaults`, the back end, threads and device count.
  Service(ServiceConfig config, Options defaults, std::function<void(int device)> start_gpu = start_device);

  /// Safe from many threads.
  Response handle(const Request& request);

  /// What a request's parameters come to on this server. Throws ArgumentError.
  [[nodiscard]] Settings settings_for(Task task, const Words& words) const;

 private:
  Response route(const Request& request);
  Response health();
  Response run_job(const Request& request, Task task);

  ServiceConfig config_;
  Options defaults_;
  std::function<void(int)> start_gpu_;
  std::string token_;
  std::string no_gpu_reason_;  ///< empty if the GPU started
  int max_threads_ = 0;
  Queue queue_;
};

/// Serves until a signal comes, then finishes the jobs in hand. A second signal cancels them.
void serve(const ServiceConfig& config, const Options& defaults);

}  // namespace planish::app
