// Takes the place of this folder in a build without netCDF.
#include "io/foreign.hpp"
#include "io/formats.hpp"
#include "io/native/builder.hpp"

namespace planish::io {

void read_exodus(Builder& builder) {
  throw FileError(Code::foreign_format,
                  builder.document().file.name() +
                      ": the file is Exodus II, and this build of Planish has no netCDF; the "
                      "command reads and writes it, and planish.smooth(meshio.read(FILE)) keeps its blocks as regions");
}

void read_ugrid(Builder& builder) {
  if (!mentions_ugrid(builder.document().file.bytes)) refuse_foreign(builder.document().file);
  throw FileError(Code::foreign_format, builder.document().file.name() +
                                            ": the file is UGRID, and this build of Planish has no netCDF; the command "
                                            "reads and writes it");
}

}  // namespace planish::io
