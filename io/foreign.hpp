// Formats that are known but not read.
#pragma once

#include "io/reading.hpp"

namespace planish::io {

/// If the file is in one, throws a FileError that names it, and says how to convert it without losing its regions.
void refuse_foreign(const InputFile& file);

}  // namespace planish::io
