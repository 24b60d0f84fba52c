// Replacing a file whole, or not at all.
#pragma once

#include <filesystem>
#include <ostream>
#include <streambuf>
#include <string_view>
#include <vector>

namespace planish::io {

/// The folder that holds the path: "." for a bare name.
inline std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Throws FileError unless a file could be created at this path.
void check_destination(const std::filesystem::path& path);

/// Gives a new file the permissions, group and owner of the one that it replaces, as far as this user may: a member of
/// a group can keep the group, and only root the owner.
void copy_access(const std::filesystem::path& target, int descriptor);

/// A file that is written beside its target and takes the target's name on `commit`. Where the system allows, it has
/// no name until then, so not even a killed process leaves anything behind.
class OutputFile : private std::streambuf {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;

  /// Never reports an error: the first one is kept for `finish`.
  std::ostream& stream() { return stream_; }
  void write(std::string_view bytes) { sputn(bytes.data(), static_cast<std::streamsize>(bytes.size())); }

  /// Throws FileError unless everything was written. The target is still untouched.
  void finish();
  void commit();

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  int_type overflow(int_type c) override;
  pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode which) override;
  pos_type seekpos(pos_type position, std::ios_base::openmode which) override;
  void drain();
  void check(int result) const;

  std::filesystem::path path_;       ///< as the caller gave it
  std::filesystem::path target_;     ///< with links followed; empty for a device, which is written directly
  std::filesystem::path temporary_;  ///< empty while the file has no name
  int descriptor_ = -1;
  int error_ = 0;
  std::vector<char> buffer_;
  std::ostream stream_{this};
};

}  // namespace planish::io
