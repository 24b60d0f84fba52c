// The files that a request's body holds.
#pragma once

#include <string>
#include <string_view>

namespace planish::app {

/// Views of the body.
struct Upload {
  std::string_view mesh{};
  std::string_view metric{};
};

/// Takes the parts `mesh` and `metric` from a multipart/form-data body; any other body is the mesh. Throws HttpError.
Upload split_upload(const std::string& content_type, std::string_view body);

}  // namespace planish::app
