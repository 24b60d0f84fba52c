#include "io/native/builder.hpp"

namespace planish::io {

void read_selafin(Builder& builder) { builder.document().file.fail("the file is Selafin, which is not read"); }

}  // namespace planish::io
