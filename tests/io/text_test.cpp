// Other people's text stays text.
#include "io/text.hpp"

#include "io/xml.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

TEST_CASE("UTF-8 is kept, and any other byte is Latin-1, or is not shown") {
  const std::string sound = "a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80";
  CHECK(io::to_utf8(sound) == sound);
  CHECK(io::printable(sound) == sound);
  CHECK(io::to_utf8("b\xE4r\xC3") == "b\xC3\xA4r\xC3\x83");
  // Overlong, a surrogate, no character, beyond Unicode, cut short.
  for (const std::string bad : {"\xC0\xAF", "\xED\xA0\x80", "\xEF\xBF\xBE", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    CHECK(io::printable(bad + '<') == std::string(bad.size(), '?') + '<');
    CHECK(io::to_utf8(bad).size() == 2 * bad.size());
  }
  CHECK(io::printable("\x1B[2J\n\x7F\xC2\x9B.") == "?[2J???.");
}

TEST_CASE("markup in a name comes back as it was") {
  CHECK(io::xml_escape("<a b='&\"'>\t\1") == "&lt;a b=&apos;&amp;&quot;&apos;&gt;&#9;?");
  const Scratch scratch;
  Mesh mesh = read(sample("plate.vtu"));
  mesh.fields.push_back({"<u'> & \"v\"\t\n50%41 \xC3\xA9", 1, mesh.fields[0].values});
  for (const std::string name : {"out.vtu", "out.vtk"}) {
    write(mesh, scratch / name);
    CHECK(read(scratch / name).fields.at(1).name == mesh.fields[1].name);
  }
}

TEST_CASE("a percent sign that starts no code is part of a legacy name") {
  const Scratch scratch;
  const std::string text = replaced(contents(sample("plate-4.2.vtk")), "depth", "%zz%41%4%");
  CHECK(read(scratch.put("in.vtk", text)).fields.at(0).name == "%zzA%4%");
}

TEST_CASE("a character that is not base64 is refused wherever it stands") {
  const Scratch scratch;
  const std::string points = std::string("SAAAAA") + std::string(96, 'A') + "==";  // 72 bytes, after their count
  const auto file = [&](const std::string& data) {
    return scratch.put("in.vtp", R"(<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="3" NumberOfPolys="1">
      <Points><DataArray type="Float64" NumberOfComponents="3" format="binary">)" +
                                     data + R"(</DataArray></Points>
      <Polys><DataArray type="Int32" Name="connectivity">0 1 2</DataArray>
      <DataArray type="Int32" Name="offsets">3</DataArray></Polys></Piece></PolyData></VTKFile>)");
  };
  CHECK(refusal(file(points)) == "");
  for (std::size_t at = 0; at < points.find('='); ++at) {
    for (const char* bad : {"=", "*", "&lt;"})
      CHECK(has(refusal(file(std::string(points).replace(at, 1, bad))), "damaged"));
  }
}
