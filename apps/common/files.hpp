// Files other than meshes. Everything here throws FileError.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/output_file.hpp"

namespace planish::app {

/// A new private folder that is removed with all it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

using io::folder_of;

/// Throws unless a file could be put at this path.
void check_target(const std::filesystem::path& path);

/// Makes the folder, and those above it, unless it is there.
void make_folder(const std::filesystem::path& path);

std::string read_bytes(const std::filesystem::path& path);
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Renames `from` over `to` in one step, keeping the owner and permissions of a file that is there.
void move_into_place(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace planish::app
