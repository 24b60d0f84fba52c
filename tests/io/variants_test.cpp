// Files as people and other programs really write them give the same mesh as clean ones.
#include <algorithm>
#include <clocale>
#include <locale>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

const std::string text_samples[] = {"plate-4.2.vtk", "plate-5.1.vtk", "plate.vtu", "plate-2.2.msh",
                                    "plate-4.1.msh", "plate.mesh",    "plate.su2", "plate.14",
                                    "plate.2dm",     "plate.node",    "plate.ele", "tent.obj",
                                    "tent.off",      "tent.ply",      "tent.stl",  "model.inp"};

void check_same(const std::string& name, const std::string& text, const char* variant) {
  INFO(name, ": ", std::string(variant));
  const Scratch scratch;
  CHECK(same_mesh(read(scratch.put_like(name, text)), read(sample(name))));
}

/// Moves the text from `first` up to `end` in front of `place`.
std::string reordered(const std::string& name, const std::string& first, const std::string& end,
                      const std::string& place) {
  const std::string text = contents(sample(name));
  const std::string part = text.substr(text.find(first), text.find(end) - text.find(first));
  return replaced(replaced(text, part, ""), place, part + place);
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\1"; }
};

}  // namespace

TEST_CASE("line ends, marks, tabs, blank lines and the spelling of numbers do not matter") {
  for (const std::string& name : text_samples) {
    const std::string text = contents(sample(name));
    check_same(name, replaced_all(text, "\n", "\r\n"), "CRLF");
    check_same(name, replaced_all(text, "\n", "\r"), "CR");
    check_same(name, "\xEF\xBB\xBF" + text, "BOM");
    check_same(name, replaced_all(text, " ", " \t"), "tabs");
    check_same(name, replaced_all(text, "\n", " \n\n"), "blank lines");
    check_same(name, text.substr(0, text.size() - 1), "no last line end");
    for (const char* spelling : {"0.125D+01", "+125d-2", ".125E1", "0.125+001"}) {
      check_same(name, replaced_all(text, "1.25", spelling), spelling);
    }
  }
}

TEST_CASE("keywords may be in either case") {
  for (const std::string& name : text_samples) {
    if (name == "plate.vtu") continue;
    std::string text = contents(sample(name));
    std::transform(text.begin(), text.end(), text.begin(), [](char c) { return std::tolower(c); });
    check_same(name, text, "lower case");
  }
}

TEST_CASE("comments are passed over") {
  check_same("plate.su2", replaced_all(contents(sample("plate.su2")), "\n", "% note\n% 1 2\n"), "comments");
  for (const std::string name :
       {"plate.mesh", "plate.node", "plate.ele", "plate.2dm", "plate.14", "tent.obj", "tent.off"}) {
    check_same(name, replaced_all(contents(sample(name)), "\n", " # note\n# 1 2\n"), "comments");
  }
  check_same("plate-2.2.msh", "$Comments\n$Nodes\n$EndComments\n" + contents(sample("plate-2.2.msh")), "comments");
}

TEST_CASE("sections may come in another order") {
  const char* moves[][4] = {{"plate-2.2.msh", "$Elements", "$NodeData", "$PhysicalNames"},
                            {"plate-4.1.msh", "$Entities", "$Nodes\n", "$NodeData"},
                            {"plate-4.1.msh", "$Nodes\n", "$Elements", "$ElementData"},
                            {"plate.mesh", "Vertices", "Corners", "End"},
                            {"plate.su2", "NPOIN", "NMARK", "NDIME"},
                            {"plate.su2", "NPOIN", "NMARK", "FFD"},
                            {"plate.2dm", "ND 1 ", "NS", "E3T 7"},
                            {"plate-5.1.vtk", "POINTS", "CELLS", "CELL_DATA"}};
  for (const auto& [name, first, end, place] : moves) check_same(name, reordered(name, first, end, place), first);
}

TEST_CASE("node numbers may start anywhere, have gaps and be out of order") {
  const Scratch scratch;
  for (const std::string far : {"5", "4000000000000"}) {
    const std::string text =
        replaced_all("MESH2D\nE3T 70 0 FAR 2 1\nND 2 0 1 0\nND FAR 1 0 0\nND 0 0 0 0\n", "FAR", far);
    const Mesh mesh = read(scratch.put("in.2dm", text));
    CHECK(mesh.connectivity == std::vector{2, 1, 0});
    CHECK(mesh.node_ids == std::vector<std::int64_t>{2, std::stoll(far), 0});
    CHECK(mesh.cell_ids == std::vector<std::int64_t>{70});
    CHECK(has(refusal(scratch.put("in.2dm", replaced(text, "ND 0", "ND 2"))), "two nodes have the number 2"));
    CHECK(has(refusal(scratch.put("in.2dm", replaced(text, "70 0", "70 1"))), "line 2: there is no node 1"));
  }
}

TEST_CASE("the content decides the format") {
  const Scratch scratch;
  for (const std::string& name : samples("plate")) {
    const bool pair = has(name, ".node") || has(name, ".ele");
    for (const std::string alias : {"in", "in.msh", "in.vtu", "in.14"}) {
      INFO(name, " as ", alias);
      const Mesh mesh = read(scratch.put(alias, contents(sample(name))));
      CHECK(same_mesh(mesh, read(sample(name))));
      CHECK((pair || has(name, ".14") || name.ends_with(native_extension(mesh))));
    }
  }
}

TEST_CASE("a decimal comma is named") {
  for (const std::string& name : text_samples) {
    if (name == "plate.ele" || name == "model.inp") continue;
    const Scratch scratch;
    const std::string message = refusal(scratch.put_like(name, replaced(contents(sample(name)), "2.375", "2,375")));
    CHECK_MESSAGE(has(message, "\"2,375\" seems to have a decimal comma"), name, ": ", message);
  }
}

TEST_CASE("the program's locale changes nothing, and is left as it was") {
  const Scratch scratch;
  const auto outputs = [&] {
    std::string all;
    for (const std::string name : {"plate.vtu", "plate-raw.vtu", "plate-zlib.vtu", "plate-5.1.vtk", "plate.su2"}) {
      Mesh mesh = read(sample(name));
      mesh.points[15] = 1234.5;
      for (const Encoding encoding : {Encoding::ascii, Encoding::binary, Encoding::raw}) {
        write(mesh, scratch / name, {.encoding = encoding});
        CHECK(same_mesh(read(scratch / name), mesh));
        all += contents(scratch / name);
      }
    }
    return all;
  };
  const std::string plain = outputs();
  const std::locale comma(std::locale::classic(), new DecimalComma);
  std::locale::global(comma);
  CHECK(outputs() == plain);
  CHECK(std::locale::global(std::locale::classic()) == comma);

  if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) return;
  outputs();
  CHECK(std::string(std::setlocale(LC_CTYPE, nullptr)) == "C.UTF-8");
  std::setlocale(LC_CTYPE, "C");
}
