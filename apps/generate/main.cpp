// planish_generate write|check ROOT: brings the generated parts of files up to date, or fails if one is stale.
#include <fmt/format.h>

#include <cstdio>

#include "apps/common/files.hpp"
#include "apps/generate/parts.hpp"
#include "planish/error.hpp"

namespace planish::app {
namespace {

std::string with_part(std::string file, const GeneratedPart& part) {
  const std::size_t opening = file.find('\n', file.find("begin generated " + part.name));
  const std::size_t closing = file.find("end generated", opening);
  if (closing == std::string::npos) throw Error(part.file + " has no markers for the part " + part.name);
  return file.replace(opening + 1, file.rfind('\n', closing) - opening, part.text);
}

/// Whether every part is now up to date.
bool update(const std::filesystem::path& root, bool writing) {
  bool fresh = true;
  for (const GeneratedPart& part : generated_parts()) {
    const std::string before = read_bytes(root / part.file);
    const std::string after = with_part(before, part);
    if (after == before) continue;
    if (writing) write_bytes(root / part.file, after);
    fmt::print("{}, {}: {}\n", part.file, part.name, writing ? "rewritten" : "stale; build the target `generate`");
    fresh = writing;
  }
  return fresh;
}

}  // namespace
}  // namespace planish::app

int main(int count, char** words) try {
  const std::string_view verb = count == 3 ? words[1] : "";
  if (verb != "write" && verb != "check") throw planish::Error("usage: planish_generate write|check ROOT");
  return planish::app::update(words[2], verb == "write") ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
