#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include "io/text.hpp"
#include "planish/error.hpp"

namespace planish::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t usual_mode = 0666;

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
  throw FileError(cat("cannot write ", path.string(), ": ", cause));
}

/// Where a write to this path lands, so that a link stays a link. Empty for a device or a pipe.
fs::path resolve(fs::path path) {
  std::error_code error;
  if (fs::is_other(path, error)) return {};
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = folder_of(path) / fs::read_symlink(path, error);
  }
  return path;
}

/// Calls `create` on fresh names beside the target until one is free. Returns the name, or nothing with errno set.
template <class Create>
fs::path create_beside(const fs::path& target, const Create& create) {
  static std::atomic<unsigned> counter;
  for (;;) {
    fs::path name = folder_of(target) / cat(".planish-", getpid(), '-', counter++, ".tmp");
    if (create(name.c_str()) >= 0) return name;
    if (errno != EEXIST) return {};
  }
}

int open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, usual_mode);
#endif
  return -1;
}

}  // namespace

void copy_access(const fs::path& target, int descriptor) {
  struct stat old {};
  if (stat(target.c_str(), &old) != 0) return;
  fchmod(descriptor, old.st_mode & 0777U);
  std::ignore = fchown(descriptor, static_cast<uid_t>(-1), old.st_gid);
  std::ignore = fchown(descriptor, old.st_uid, static_cast<gid_t>(-1));
}

void check_destination(const fs::path& path) {
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) cannot_write(path, "it names a folder, not a file");
  if (fs::exists(path, error) && access(path.c_str(), W_OK) != 0) cannot_write(path, "the file is read-only");
  const fs::path target = resolve(path);
  if (target.empty()) return;
  const fs::path folder = folder_of(target);
  if (!fs::is_directory(folder, error)) cannot_write(path, cat("the folder ", folder.string(), " does not exist"));
  if (access(folder.c_str(), W_OK) != 0) cannot_write(path, std::generic_category().message(errno));
}

OutputFile::OutputFile(const fs::path& path) : path_(path), target_(resolve(path)), buffer_(std::size_t{1} << 18U) {
  check_destination(path);
  descriptor_ = target_.empty() ? open(path.c_str(), O_WRONLY | O_CLOEXEC) : open_nameless(folder_of(target_));
  if (descriptor_ < 0 && !target_.empty()) {
    temporary_ = create_beside(target_, [&](const char* name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, usual_mode);
    });
  }
  check(descriptor_);
  if (!target_.empty()) copy_access(target_, descriptor_);
  setp(buffer_.data(), buffer_.data() + buffer_.size());
  stream_.imbue(std::locale::classic());
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail(std::string_view cause) const { cannot_write(path_, cause); }

void OutputFile::check(int result) const {
  if (result < 0) fail(std::generic_category().message(errno));
}

void OutputFile::drain() {
  for (const char* next = pbase(); next < pptr() && error_ == 0;) {
    const ssize_t written = ::write(descriptor_, next, static_cast<std::size_t>(pptr() - next));
    if (written < 0 && errno != EINTR) error_ = errno;
    next += std::max<ssize_t>(written, 0);
  }
  setp(pbase(), epptr());
}

OutputFile::int_type OutputFile::overflow(int_type c) {
  drain();
  return c == traits_type::eof() ? 0 : sputc(static_cast<char>(c));
}

OutputFile::pos_type OutputFile::seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode) {
  drain();
  const int whence = from == std::ios_base::beg ? SEEK_SET : from == std::ios_base::cur ? SEEK_CUR : SEEK_END;
  const off_t position = lseek(descriptor_, offset, whence);
  if (position < 0 && error_ == 0) error_ = errno;
  return std::max<off_t>(position, 0);
}

OutputFile::pos_type OutputFile::seekpos(pos_type position, std::ios_base::openmode which) {
  return seekoff(position, std::ios_base::beg, which);
}

void OutputFile::finish() {
  if (descriptor_ < 0) return;
  drain();
  if (error_ == ESPIPE) fail("VTK's XML formats cannot be written into a pipe; give a file's name");
  if (error_ != 0) fail(std::generic_category().message(error_));
  if (temporary_.empty() && !target_.empty()) {
    const std::string self = cat("/proc/self/fd/", descriptor_);
    temporary_ = create_beside(
        target_, [&](const char* name) { return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW); });
    check(temporary_.empty() ? -1 : 0);
  }
  check(close(std::exchange(descriptor_, -1)));
}

void OutputFile::commit() {
  finish();
  if (!target_.empty()) check(rename(temporary_.c_str(), target_.c_str()));
  temporary_.clear();
}

}  // namespace planish::io
