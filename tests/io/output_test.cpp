// An existing file is intact, or wholly replaced.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

const std::pair<std::string, std::string> jobs[] = {
    {"plate.vtu", "out.vtu"}, {"plate.vtu", "out.vtk"}, {"plate.su2", "out.su2"}, {"plate.ele", "out.ele"}};

/// Lets no file grow past 100 bytes, as on a full disk, and has this done to a write that tries.
class SizeLimit {
 public:
  explicit SizeLimit(void (*action)(int)) : old_action_(std::signal(SIGXFSZ, action)) {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit small{100, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  SizeLimit(const SizeLimit&) = delete;
  SizeLimit& operator=(const SizeLimit&) = delete;
  ~SizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::signal(SIGXFSZ, old_action_);
  }

 private:
  void (*old_action_)(int);
  rlimit old_limit_{};
};

std::string failure(const Mesh& mesh, const fs::path& path) {
  try {
    write(mesh, path);
  } catch (const FileError& error) {
    return error.what();
  }
  return {};
}

}  // namespace

TEST_CASE("a full disk leaves the old file and nothing else") {
  for (const auto& [input, output] : jobs) {
    const Scratch scratch;
    const fs::path path = scratch.put(output, "precious");
    const std::size_t files = scratch.file_count();
    const Mesh mesh = read(sample(input));
    const std::string message = [&] {
      const SizeLimit limit(SIG_IGN);
      return failure(mesh, path);
    }();
    CHECK_MESSAGE(has(message, output + ": File too large"), message);
    CHECK(contents(path) == "precious");
    CHECK(scratch.file_count() == files);
  }
}

TEST_CASE("an interrupt in the middle of writing leaves the old file") {
  for (const auto& [input, output] : jobs) {
    const Scratch scratch;
    const fs::path path = scratch.put(output, "precious");
    const Mesh mesh = read(sample(input));
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);
      const SizeLimit limit([](int) { std::raise(SIGINT); });
      failure(mesh, path);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
    CHECK(contents(path) == "precious");
  }
}

TEST_CASE("the input can be replaced, through a link, and keeps its permissions") {
  for (const std::string name : {"plate.vtu", "plate.su2", "plate.ele"}) {
    const Scratch scratch;
    const fs::path path = scratch.put_like(name, contents(sample(name)));
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(path, mode);
    Mesh mesh = read(path);
    mesh.points[15] = 1.1;
    write(mesh, path);
    CHECK(same_mesh(read(path), mesh));
    CHECK(fs::status(path).permissions() == mode);
    if (name == "plate.ele") continue;
    fs::create_symlink(path.filename(), scratch / name);
    mesh.points[15] = 1.2;
    write(mesh, scratch / name);
    CHECK(fs::is_symlink(scratch / name));
    CHECK(same_mesh(read(path), mesh));
  }
}

TEST_CASE("a file that root replaces keeps its owner" * doctest::skip(geteuid() != 0)) {
  constexpr uid_t user = 1234;
  constexpr gid_t group = 4321;
  for (const auto& [input, output] : jobs) {
    const Scratch scratch;
    const fs::path path = scratch.put(output, "theirs");
    REQUIRE(chown(path.c_str(), user, group) == 0);
    write(read(sample(input)), path);
    struct stat status {};
    REQUIRE(stat(path.c_str(), &status) == 0);
    CHECK(contents(path) != "theirs");
    CHECK(status.st_uid == user);
    CHECK(status.st_gid == group);
  }
}

TEST_CASE("a change of z is written, or refused where the file has no z") {
  const Scratch scratch;
  for (const std::string name : {"plate.su2", "plate.14", "plate.2dm", "plate.ele", "plate-4.1.msh"}) {
    Mesh mesh = read(sample(name));
    mesh.points[17] = 2;
    const std::string message = failure(mesh, scratch / name);
    CHECK((name == "plate-4.1.msh" ? same_mesh(read(scratch / name), mesh) : has(message, "index 5 has z = 2")));
  }
}

TEST_CASE("a path that cannot take the mesh is refused before any work") {
  const Scratch scratch;
  const Mesh mesh = read(sample("plate.mesh"));
  for (const std::string name : {"absent/out.vtu", "", "out.su2", "out.meshb", "out.pvtu"}) {
    CHECK_THROWS_AS(check_writable(mesh, scratch / name), FileError);
  }
  CHECK(has(failure(mesh, scratch / "absent/out.vtu"), "absent does not exist"));
  CHECK(has(failure(mesh, scratch / "out.su2"), "its own format, text Medit (.mesh), or as .vtu or .vtk"));
  CHECK(has(failure(read(sample("plate.su2")), scratch / "out.vtp"), "would change the order"));
  Mesh shrunk = mesh;
  shrunk.connectivity.resize(3);
  CHECK_THROWS_AS(write(shrunk, scratch / "out.mesh"), ArgumentError);
}

TEST_CASE("threads read and write at once, get the same bytes, and see only their own errors") {
  const Scratch scratch;
  const Mesh shared = read(sample("arrays.vtk"));
  const fs::path damaged = scratch.put("bad.vtu", replaced(contents(sample("plate-zlib.vtu")), "eJ", "eK"));
  write(shared, scratch / "first.vtu");
  write(shared, scratch / "first.vtk");
  std::atomic<int> failures;
  const auto work = [&](const std::string& name) {
    for (int round = 0; round < 20; ++round) {
      const std::string extension = round % 2 == 0 ? ".vtu" : ".vtk";
      const fs::path path = scratch / (name + extension);
      write(shared, path);
      failures += contents(path) != contents(scratch / ("first" + extension)) ? 1 : 0;
      failures += !refusal(path).empty() || refusal(damaged).empty() ? 1 : 0;
    }
  };
  std::thread others[] = {std::thread(work, "a"), std::thread(work, "b")};
  work("c");
  for (std::thread& other : others) other.join();
  CHECK(failures == 0);
}
