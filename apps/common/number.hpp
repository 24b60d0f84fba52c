// Numbers in the values of options.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <string_view>
#include <type_traits>

#include "planish/error.hpp"

namespace planish::app {

/// The whole word as a finite number, in any locale. Throws ArgumentError.
template <class Number>
Number parse_number(std::string_view word) {
  if (word.empty()) throw ArgumentError("a number is missing");
  const std::string_view digits = word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
  Number value{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc::result_out_of_range) throw ArgumentError(fmt::format("'{}' is out of range", word));
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value)) {
    throw ArgumentError(fmt::format("'{}' is not a {}number", word, std::is_integral_v<Number> ? "whole " : ""));
  }
  return value;
}

}  // namespace planish::app
