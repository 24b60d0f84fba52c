// What `read` keeps of a file so that `write` can hand it back whole.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/document.hpp"
#include "io/elements.hpp"
#include "planish/mesh.hpp"

namespace planish {
namespace io {

enum class Format {
  vtk_legacy,
  vtk_xml,
  gmsh,
  medit_text,
  medit_binary,
  su2,
  adcirc,
  sms_2dm,
  triangle,
  freefem,
  obj,
  off,
  ply,
  stl,
  abaqus,
  exodus,
  ugrid,
  selafin
};

struct VtkData;

inline std::size_t digest_of(NodeSpan values) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])});
}

/// What a file in another format holds besides the Mesh, for writing it as VTK.
struct Extras {
  Elements elements;               ///< each is a cell of the file
  std::vector<Tags> cell_tags;     ///< a value for each element
  std::vector<Field> cell_fields;  ///< likewise
  std::string regions;             ///< which of those becomes the array `region`
  std::vector<Tags> node_tags;
  std::vector<Field> fields;  ///< as they were read, resampled or not
};

/// A file of values at the mesh's nodes, which is written beside it.
struct Companion {
  Document document;  ///< its elements are the mesh's cells
  /// The points and the fields that the document is written from, where they are not the mesh's own.
  std::function<Mesh(const Mesh&)> as_filed{};
};

}  // namespace io

class Source {
 public:
  io::Format format{};
  std::filesystem::path path;
  std::string extension;       ///< of the format in which the mesh goes back
  std::vector<double> points;  ///< as they were read
  int dimension = 3;           ///< how many coordinates of a node the file holds
  std::size_t cell_count = 0;
  std::vector<std::int32_t> connectivity;  ///< as it was read
  std::size_t offsets_digest = 0;

  std::shared_ptr<const io::VtkData> vtk;  ///< null for the other formats
  io::Extras extras;
  io::Names point_names;               ///< of the point arrays
  std::deque<io::Document> documents;  ///< the mesh's own files, and a metric's
  std::deque<io::Companion> companions;
  std::filesystem::path reference;  ///< the file that has the nodes at rest
  std::array<double, 3> origin{};   ///< what the points are measured from
};

}  // namespace planish
