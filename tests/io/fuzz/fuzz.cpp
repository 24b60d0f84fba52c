// A libFuzzer target for the reader of PLANISH_FUZZ_FORMAT. An input may only be refused with a FileError, and one
// that is accepted must be a sound mesh that can be written and read back.
//
// Whatever follows "@@" in an input is a second file: Triangle's .ele, or the metric of a Medit mesh.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "io/formats.hpp"

namespace {

namespace fs = std::filesystem;
using namespace planish;
using io::Format;

constexpr Format format = Format::PLANISH_FUZZ_FORMAT;

struct Scratch {
  Scratch() { fs::create_directories(path); }
  ~Scratch() { fs::remove_all(path); }
  fs::path path = fs::temp_directory_path() / io::cat("planish-fuzz-", getpid());
};

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what);
  std::abort();
}

void check_sound(Mesh& mesh) {
  static_cast<void>(mesh.view());
  require(mesh.regions.empty() || mesh.regions.size() == mesh.cell_count(), "regions of the wrong length");
  require(mesh.line_tags.empty() || 2 * mesh.line_tags.size() == mesh.lines.size(), "line tags of the wrong length");
  for (const auto* nodes : {&mesh.connectivity, &mesh.lines}) {
    for (const std::int32_t node : *nodes) require(std::size_t(node) < mesh.node_count(), "a node out of range");
  }
  detail::Threads threads(1);
  for (const io::Document& document : mesh.source->documents) {
    std::ostringstream same;
    document.rewrite({.mesh = mesh}, threads, same);
    require(same.str() == document.file.bytes, "an unchanged mesh gives another file");
  }
}

/// The input's length picks the output's form.
void check_round_trip(Mesh& mesh, const fs::path& folder, std::size_t choice) {
  const bool native = !mesh.source->vtk && choice % 4 != 0;
  const fs::path path = folder / ("out" + (native ? native_extension(mesh) : choice / 4 % 2 == 0 ? ".vtu" : ".vtk"));
  // Every format can hold these numbers. In STL and UGRID, the places of the nodes can decide the cells.
  constexpr bool only_turn = format == Format::stl || format == Format::ugrid;
  for (double& x : mesh.points) x = only_turn ? -x : std::round(std::clamp(x, -1e5, 1e5) * 21) / 64;
  for (std::size_t z = 2; z < mesh.points.size(); z += 3) mesh.points[z] = mesh.source->points[z];
  mesh.quality.assign(mesh.cell_count(), 0.5);
  try {
    write(mesh, path, {.encoding = static_cast<Encoding>(choice / 8 % 4)});
  } catch (const FileError&) {
    return;
  }
  const ReadOptions options;
  io::Reading reading(options);
  const Mesh again = native ? io::read_file(io::load_file(path, reading), mesh.source->format, reading) : read(path);
  require(again.points == mesh.points && again.connectivity == mesh.connectivity, "the output is another mesh");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Scratch scratch;
  io::InputFile file{scratch.path / "in.node", {reinterpret_cast<const char*>(data), size}};
  ReadOptions options{.follow_references = format == Format::triangle, .max_bytes = std::size_t{1} << 22U};
  const std::size_t split = file.bytes.find("@@");
  if (format == Format::triangle || (format == Format::medit_text && split != std::string::npos)) {
    std::ofstream(scratch.path / "in.ele") << (split == std::string::npos ? "" : file.bytes.substr(split + 2));
    file.bytes.resize(std::min(split, size));
    if (format != Format::triangle) options.metric_file = scratch.path / "in.ele";
  }
  Mesh mesh;
  try {
    io::recognise(file);
  } catch (const FileError&) {  // NOLINT(bugprone-empty-catch): the reader is tried all the same
  }
  try {
    io::Reading reading(options);
    mesh = io::read_file(std::move(file), format, reading);
  } catch (const FileError&) {
    return 0;
  }
  check_sound(mesh);
  check_round_trip(mesh, scratch.path, size);
  return 0;
}
