// What a command prints at the end, and the status that goes with it.
#pragma once

#include <exception>
#include <span>

#include "apps/cli/arguments.hpp"
#include "apps/cli/scores.hpp"

namespace planish::app {

Status status_of(const Outcome& outcome);

/// Of one input: its result, or why it has none.
void report(const Arguments& arguments, const Outcome& outcome, const Scores& scores);
void report(const Arguments& arguments, const std::filesystem::path& input, const std::exception& error);

/// These two are for an error that concerns no input in particular. `words` is the command line.
Status status_of(const std::exception& error);
void report(std::span<const char* const> words, const std::exception& error);

/// What `main` returns.
int exit_code(Status status);

}  // namespace planish::app
