// What the command and the service say about the library's warnings and errors, in terms of their flags.
#pragma once

#include <exception>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "apps/common/settings.hpp"

namespace planish::app {

/// What reading, the settings and the work give cause to say, in that order, each with its advice.
std::vector<Diagnostic> advise(const Mesh& mesh, const Settings& settings, const Report& report);

/// What may be done about cells that smoothing left inverted.
std::string_view untangling_advice(const Report& report, const Options& options);

/// `other` for an exception that is not the library's.
Code code_of(const std::exception& error);

/// A job's failure, in words that name a file and the cause, with advice.
Diagnostic explain(const std::exception& error, const std::filesystem::path& input);

}  // namespace planish::app
