#include "apps/common/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "io/output_file.hpp"
#include "planish/error.hpp"

namespace planish::app {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const char* what, int code = errno) {
  throw FileError(path.string() + ": " + what + ": " + std::generic_category().message(code));
}

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = parent / ".planish-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail(parent, "cannot make a temporary folder");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void check_target(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) fail(path, "cannot write", EISDIR);
  if (fs::is_other(status)) throw FileError(path.string() + ": cannot write: it is not a regular file");
  const fs::path folder = folder_of(path) / "";
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail(path, "cannot write in its folder");
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(path, "cannot make the folder", error.value());
}

std::string read_bytes(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "cannot open");
  std::string bytes;
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file.get())) bytes.append(block.data(), got);
  if (std::ferror(file.get()) != 0) fail(path, "cannot read");
  return bytes;
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  File file(std::fopen(path.c_str(), "wb"));
  if (!file || (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) ||
      std::fclose(file.release()) != 0) {
    fail(path, "cannot write");
  }
}

void move_into_place(const fs::path& from, const fs::path& to) {
  if (const File file{std::fopen(from.c_str(), "rb")}) io::copy_access(to, fileno(file.get()));
  if (std::rename(from.c_str(), to.c_str()) != 0) fail(to, "cannot write");
}

}  // namespace planish::app
