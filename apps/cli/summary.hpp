// What the command says to a person.
#pragma once

#include <string>
#include <string_view>

#include "apps/cli/scores.hpp"
#include "apps/common/file_job.hpp"

namespace planish::app {

std::string summary(const Outcome& outcome, const Scores& scores);
std::string summary(const Hardware& hardware);

/// An input's line in a batch.
std::string one_line(const Outcome& outcome, const Scores& scores);
std::string failed_line(const std::string& input);

/// What a solver feels, before and after.
std::string solver_measures(const Outcome& outcome);
/// What smoothing did.
std::string changes(const Outcome& outcome);
/// The figure that missed, and what was required.
std::string shortfall(const Miss& miss);

/// Counts the inverted cells and names the first few.
std::string inverted_cells(const Quality& quality);

/// 1234567 as "1,234,567".
std::string grouped(std::size_t count);

/// Writes to stdout, at once.
void print(const std::string& text);
/// Writes "planish: KIND: MESSAGE" to stderr.
void tell(std::string_view kind, std::string_view message);

}  // namespace planish::app
