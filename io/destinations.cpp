#include "io/destinations.hpp"

#include "io/formats.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"

namespace planish::io {

namespace {

namespace fs = std::filesystem;

/// Where each of the source's companions goes, beside the mesh's own `outputs`.
std::vector<fs::path> companion_paths(const Source& source, const fs::path& path, std::vector<fs::path> outputs) {
  const auto is_same = [](const fs::path& a, const fs::path& b) {
    std::error_code error;
    return a == b || fs::equivalent(a, b, error);
  };
  std::error_code error;
  if (!source.companions.empty() && fs::is_other(path, error)) {
    refuse_output(path, "it is not a regular file, so the companions cannot go beside it");
  }
  std::vector<fs::path> inputs{source.path};
  for (const Document& document : source.documents) inputs.push_back(document.file.path);
  const bool in_place = std::ranges::any_of(inputs, [&](const fs::path& input) { return is_same(input, path); });
  inputs.push_back(source.reference);
  for (const Companion& companion : source.companions) inputs.push_back(companion.document.file.path);
  std::vector<fs::path> paths;
  for (const Companion& companion : source.companions) {
    const fs::path& own = companion.document.file.path;
    const fs::path& target = paths.emplace_back(path.parent_path() / own.filename());
    for (const fs::path& output : outputs) {
      if (is_same(output, target))
        refuse_output(output, cat("the companion ", own.string(), " would be written there too"));
      if (is_same(output, own)) refuse_output(output, "it is one of the companions");
    }
    for (const fs::path& input : inputs) {
      if (!is_same(target, input) || (in_place && input == own)) continue;
      refuse_output(path, cat("a companion beside it would replace the input ", input.string(),
                              in_place ? "" : ", while the mesh that goes with that stays; write to another folder"));
    }
    check_destination(target);
    outputs.push_back(target);
  }
  return paths;
}

}  // namespace

void refuse_output(const fs::path& path, std::string_view cause, Code code) {
  throw FileError(code, cat("cannot write ", path.string(), ": ", cause));
}

std::vector<fs::path> document_paths(const Source& source, const fs::path& path) {
  const auto& documents = source.documents;
  const bool second = source.format == Format::triangle && documents[1].extension == extension_of(path);
  const Document& main = documents[second ? 1 : 0];
  std::error_code error;
  const bool in_place = fs::equivalent(path, main.file.path, error);
  std::vector<fs::path> paths;
  for (const Document& document : documents) {
    const fs::path& target = paths.emplace_back(&document == &main ? path : sibling(path, document.extension));
    for (const Document& input : documents) {
      const bool replaces = fs::equivalent(target, input.file.path, error);
      if (replaces && !(in_place && &input == &document)) {
        refuse_output(path,
                      cat("it would replace the input ", input.file.name(), " and not the files that go with that"));
      }
    }
    check_destination(target);
  }
  return paths;
}

std::vector<fs::path> check_paths(const Mesh& mesh, const fs::path& path, bool to_vtk) {
  if (!mesh.source) return {};
  return companion_paths(*mesh.source, path, to_vtk ? std::vector{path} : document_paths(*mesh.source, path));
}

}  // namespace planish::io
