#include "io/foreign.hpp"

#include "io/formats.hpp"

namespace planish::io {
namespace {

bool mentions(std::string_view bytes, std::string_view text) { return bytes.find(text) != std::string_view::npos; }

bool is_cgns(std::string_view bytes) {
  return mentions(bytes.substr(0, 32), "ADF Database") || (is_hdf5(bytes) && mentions(bytes, "CGNSLibraryVersion"));
}
bool is_med(std::string_view bytes) { return is_hdf5(bytes) && mentions(bytes, "ENS_MAA"); }
bool is_any_netcdf(std::string_view bytes) {
  return is_netcdf(bytes) || (is_hdf5(bytes) && mentions(bytes, "_NCProperties"));
}
bool is_xdmf(std::string_view bytes) { return mentions(bytes.substr(0, recognised_bytes), "<Xdmf"); }
bool is_mfem(std::string_view bytes) { return bytes.starts_with("MFEM "); }
bool is_jigsaw(std::string_view bytes) { return has_line(bytes, {"MSHID=", "NDIMS="}); }
bool is_nastran(std::string_view bytes) {
  return has_line(bytes, {"BEGIN BULK", "CEND", "GRID    ", "GRID,", "GRID*"});
}

/// Numbered sections in brackets.
bool is_fluent(std::string_view bytes) {
  const std::string_view word = Scanner(bytes, {}).word();
  return word.size() > 1 && word[0] == '(' && is_digit(word[1]);
}

struct Foreign {
  bool (*matches)(std::string_view bytes);
  std::string_view name;
  std::string_view way;
};

constexpr std::string_view by_meshio = "`meshio convert FILE out.vtu` keeps its regions";
constexpr std::string_view by_gmsh = "`gmsh FILE -0 -o out.msh` keeps its regions";
constexpr std::string_view by_any_tool = "convert it to .vtu, with its regions as the cell array \"region\"";

/// Those that are built on another come before it.
constexpr Foreign foreign_formats[] = {
    {is_cgns, "CGNS", by_gmsh},
    {is_med, "MED", by_meshio},
    {is_any_netcdf, "netCDF without a UGRID or Exodus II mesh", by_any_tool},
    {is_hdf5, "HDF5", by_any_tool},
    {is_xdmf, "XDMF", by_meshio},
    {is_mfem, "an MFEM mesh", by_any_tool},
    {is_fluent, "a Fluent mesh",
     "to keep its regions, open it in ParaView as a .cas file, apply Block Scalars and Merge Blocks, and save it as "
     ".vtu"},
    {is_jigsaw, "a JIGSAW mesh",
     "the manual's page on formats has an awk script that converts it to a Medit .mesh and keeps its regions"},
    {is_nastran, "Nastran bulk data", by_gmsh},
};

}  // namespace

void refuse_foreign(const InputFile& file) {
  for (const Foreign& format : foreign_formats) {
    if (!format.matches(file.bytes)) continue;
    throw FileError(Code::foreign_format,
                    cat(file.name(), ": the file is ", format.name, ", which is not read; ", format.way));
  }
}

}  // namespace planish::io
