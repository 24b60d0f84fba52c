// The options' names and ranges.
#include <array>
#include <cmath>
#include <string>

#include "mesh/arguments.hpp"
#include "planish/smooth.hpp"

namespace planish {
namespace {

using namespace std::string_view_literals;

/// In the order of the enumerators.
constexpr auto words(Backend /*type*/) { return std::array{"auto"sv, "cpu"sv, "cuda"sv}; }
constexpr auto words(Method /*type*/) { return std::array{"optimize"sv, "laplacian"sv, "midpoint"sv}; }
constexpr auto words(Target /*type*/) { return std::array{"auto"sv, "shape"sv, "input"sv}; }
constexpr auto words(Boundary /*type*/) { return std::array{"fixed"sv, "slide"sv}; }
constexpr auto words(Stop /*type*/) { return std::array{"converged"sv, "sweep_limit"sv, "cancelled"sv}; }

template <class Choice>
bool known(Choice value) {
  return static_cast<std::size_t>(value) < words(value).size();
}

template <class Choice>
std::string_view word_for(Choice value) {
  return known(value) ? words(value)[static_cast<std::size_t>(value)] : "unknown";
}

template <class Choice>
std::string choices() {
  std::string list;
  for (const std::string_view word : words(Choice{})) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

using detail::need;

}  // namespace

std::string_view name(Backend value) { return word_for(value); }
std::string_view name(Method value) { return word_for(value); }
std::string_view name(Target value) { return value == Target::metric ? "metric" : word_for(value); }
std::string_view name(Boundary value) { return word_for(value); }
std::string_view name(Stop value) { return word_for(value); }

template <class Choice>
Choice parse(std::string_view word) {
  for (int i = 0; known(static_cast<Choice>(i)); ++i) {
    if (word_for(static_cast<Choice>(i)) == word) return static_cast<Choice>(i);
  }
  throw ArgumentError("'" + std::string(word) + "' is not one of " + choices<Choice>());
}

template Backend parse<Backend>(std::string_view);
template Method parse<Method>(std::string_view);
template Target parse<Target>(std::string_view);
template Boundary parse<Boundary>(std::string_view);

void validate(const Options& options) {
  need(known(options.backend), "backend must be one of " + choices<Backend>());
  need(known(options.method), "method must be one of " + choices<Method>());
  need(known(options.target), "target must be one of " + choices<Target>());
  need(known(options.boundary), "boundary must be one of " + choices<Boundary>());
  need(options.threads >= 0, "threads must be 0 or more");
  need(options.device >= 0, "device must be 0 or more");
  need(options.metric_scale >= 1e-30 && options.metric_scale <= 1e30,
       "the metric scale must be between 1e-30 and 1e30");
  need(options.corner_angle >= 0 && options.corner_angle < 180, "the corner angle must be from 0 to under 180 degrees");
  need(options.max_move >= 0 && std::isfinite(options.max_move), "the maximum move must be a finite number, 0 or more");
  need(options.sweeps >= 0, "sweeps must be 0 or more");
  need(options.tolerance >= 0 && options.tolerance < 1, "tolerance must be from 0 to under 1");
  need(options.every > 0, "every must be 1 or more");
}

std::string_view version() { return PLANISH_VERSION; }

}  // namespace planish
