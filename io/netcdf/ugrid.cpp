#include "io/native/builder.hpp"

namespace planish::io {

void read_ugrid(Builder& builder) { builder.document().file.fail("the file is UGRID, which is not read"); }

}  // namespace planish::io
