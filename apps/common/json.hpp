// Everything that is said in JSON. Each function gives one object on one line of ASCII, which suits a header too.
#pragma once

#include <string>
#include <string_view>

#include "apps/common/file_job.hpp"

namespace planish::app {

/// The state of a running service.
struct Health {
  bool gpu = false;    ///< a GPU is ready for jobs
  bool fault = false;  ///< the GPU was ready once, and is not now
  std::string reason;  ///< why `gpu` is false
  int running = 0;     ///< jobs at work
  int waiting = 0;     ///< jobs that are uploading or in the queue
  int max_running = 0;
  int max_waiting = 0;
};

std::string to_json(const Outcome& outcome);
std::string to_json(const Hardware& hardware);
std::string to_json(const Health& health);
std::string error_json(const Diagnostic& failure, std::string_view input = {});

}  // namespace planish::app
