#include "apps/cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "io/text.hpp"

namespace planish::app {
namespace {

constexpr const char* wipe_line = "\r\033[K";

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(const std::string& name, bool wanted) : name_(name), visible_(wanted && can_redraw()) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs(wipe_line, stderr);
}

void ProgressBar::show(std::string_view phase) const {
  if (!visible_) return;
  const std::string line = fmt::format("{} {}", phase, name_).substr(0, columns() - 1);  // a wrapped line would stay
  std::fputs((wipe_line + io::printable(line)).c_str(), stderr);
}

void ProgressBar::show(const Progress& progress) {
  if (seconds_since(drawn_) < 0.1) return;
  drawn_ = Clock::now();
  constexpr int width = 24;
  const double done = std::clamp(progress.fraction, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(done * width), '#');
  show(fmt::format("[{:.<{}}] {:3.0f}%, sweep {},", filled, width, 100 * done, progress.sweep));
}

}  // namespace planish::app
