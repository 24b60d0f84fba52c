// Reading a large mesh can spend more time on page faults than on parsing.
#pragma once

#include "mesh/huge_pages.hpp"

namespace planish::io {

using detail::ask_for_huge_pages, detail::copy_into, detail::make_room;

}  // namespace planish::io
