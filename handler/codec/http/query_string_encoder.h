// QueryStringEncoder adds parameters to a URI, escaping all but letters, digits and "-_.*~". The URI itself is taken as
// it is, and must have no fragment.
//
//   QueryStringEncoder("/hello").addParam("name", "a b").toString();  // "/hello?name=a%20b"
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

class QueryStringEncoder {
 public:
  explicit QueryStringEncoder(std::string_view uri) : uri_(uri), hasQuery_(uri.find('?') != uri.npos) {}

  // Without a value, there is no "=".
  QueryStringEncoder& addParam(std::string_view name, std::optional<std::string_view> value);
  std::string toString() const { return uri_; }

 private:
  void appendEscaped(std::string_view text);

  std::string uri_;
  bool hasQuery_;
};

}  // namespace netty
