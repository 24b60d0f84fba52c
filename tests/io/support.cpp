#include "tests/io/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace planish::test {

fs::path sample(const std::string& name) { return fs::path(PLANISH_IO_SAMPLES) / name; }

fs::path case_file(const std::string& name) { return fs::path(PLANISH_IO_SAMPLES).parent_path() / "cases" / name; }

std::vector<std::string> samples(const std::string& start) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(PLANISH_IO_SAMPLES)) {
    if (entry.path().filename().string().starts_with(start)) names.push_back(entry.path().filename());
  }
  REQUIRE(!names.empty());
  std::sort(names.begin(), names.end());
  return names;
}

std::string contents(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE_MESSAGE(has(text, from), from);
  return text.replace(text.find(from), from.size(), to);
}

std::string replaced_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "planish-réseau-网格-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  folder_ = name;
  for (const std::string part : {"plate.node", "plate.ele"}) put_like(part, contents(sample(part)));
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Scratch::put(const std::string& name, const std::string& bytes) const {
  fs::remove(folder_ / name);  // truncating a file makes some file systems wait for the disk
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

fs::path Scratch::put_like(const std::string& sample_name, const std::string& bytes) const {
  return put("in" + fs::path(sample_name).extension().string(), bytes);
}

std::size_t Scratch::file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }

Mesh read_edited(const fs::path& path, const std::string& from, const std::string& to, const ReadOptions& options) {
  const Scratch scratch;
  return read(scratch.put_like(path, replaced(contents(path), from, to)), options);
}

std::string dump(const Mesh& mesh, bool extra_arrays) {
  const Scratch scratch;
  write(mesh, scratch / "dump.vtk", {.encoding = Encoding::ascii, .extra_arrays = extra_arrays});
  return replaced_all(contents(scratch / "dump.vtk"), "\n", " ");
}

std::string refusal(const fs::path& path, const ReadOptions& options) {
  try {
    read(path, options);
  } catch (const FileError& error) {
    return error.what();
  }
  return {};
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

std::string warning(const Mesh& mesh, Code code) {
  const auto found = std::ranges::find(mesh.diagnostics, code, &Diagnostic::code);
  return found == mesh.diagnostics.end() ? "" : found->message;
}

std::vector<int> pinned_nodes(const Mesh& mesh) {
  std::vector<int> nodes;
  for (std::size_t node = 0; node < mesh.pinned.size(); ++node) {
    if (mesh.pinned[node] != 0) nodes.push_back(static_cast<int>(node));
  }
  return nodes;
}

bool same_geometry(const Mesh& a, const Mesh& b) {
  return a.points == b.points && a.connectivity == b.connectivity && a.offsets == b.offsets;
}

bool same_mesh(const Mesh& a, const Mesh& b) {
  const auto same_values = [](const Field& x, const Field& y) { return x.values == y.values; };
  return same_geometry(a, b) && a.regions == b.regions && a.lines == b.lines && a.line_tags == b.line_tags &&
         a.pinned == b.pinned &&
         std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end(), same_values);
}

}  // namespace planish::test
