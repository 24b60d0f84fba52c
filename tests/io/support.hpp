#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "planish/io.hpp"

namespace planish::test {

namespace fs = std::filesystem;

using Ints = std::vector<int>;
using Tags = std::vector<std::int64_t>;

fs::path sample(const std::string& name);
/// A file in cases/, where each shows one thing that a reader could get wrong.
fs::path case_file(const std::string& name);
/// The names of the samples that start like this.
std::vector<std::string> samples(const std::string& start);
std::string contents(const fs::path& path);

/// Replaces the first `from`, which must be there.
std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string replaced_all(std::string text, const std::string& from, const std::string& to);

/// A folder that lasts as long as the object. It starts with the sample's .node and .ele, called "in".
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path operator/(const std::string& name) const { return folder_ / name; }
  fs::path put(const std::string& name, const std::string& bytes) const;
  /// Puts these bytes in a file called "in" with the sample's extension.
  fs::path put_like(const std::string& sample_name, const std::string& bytes) const;
  [[nodiscard]] std::size_t file_count() const;

 private:
  fs::path folder_;
};

/// Reads a copy of the file in which the first `from` is replaced.
Mesh read_edited(const fs::path& path, const std::string& from, const std::string& to, const ReadOptions& options = {});

/// All that the mesh would write, as legacy text on one line.
std::string dump(const Mesh& mesh, bool extra_arrays = true);

/// The message with which the file is refused, or nothing.
std::string refusal(const fs::path& path, const ReadOptions& options = {});
bool has(const std::string& text, const std::string& part);

/// The message of the mesh's warning with this code, or nothing.
std::string warning(const Mesh& mesh, Code code);

std::vector<int> pinned_nodes(const Mesh& mesh);
bool same_geometry(const Mesh& a, const Mesh& b);
/// The geometry, the constraints and the fields.
bool same_mesh(const Mesh& a, const Mesh& b);

}  // namespace planish::test
