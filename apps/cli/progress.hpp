// A line on the terminal that shows how far a job is.
#pragma once

#include <string>
#include <string_view>

#include "apps/common/file_job.hpp"

namespace planish::app {

/// Draws on stderr if that is a terminal, and wipes the line when it goes.
class ProgressBar {
 public:
  ProgressBar(const std::string& name, bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  [[nodiscard]] bool visible() const { return visible_; }
  void show(std::string_view phase) const;
  void show(const Progress& progress);

 private:
  std::string name_;
  bool visible_;
  Clock::time_point drawn_{};
};

}  // namespace planish::app
