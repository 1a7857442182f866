// QueryStringDecoder splits a URI, or the body of a form, into its path and parameters.
//
//   QueryStringDecoder query(request.uri());  // "/hello?name=a+b&n=1&n=2"
//   query.path();                             // "/hello"
//   query.parameters().at("n");               // {"1", "2"}
//
// It keeps a copy of the text. A malformed escape throws IllegalArgumentException from the call that decodes it.
// Escapes stand for bytes, which are not checked to be UTF-8, and a path may contain "..". One thread may use it at a
// time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

class QueryStringDecoder {
 public:
  using Parameters = std::map<std::string, std::vector<std::string>, std::less<>>;
  static constexpr int32_t kDefaultMaxParams = 1024;

  // With more than `maxParams` parameters, parameters() throws IllegalArgumentException. A semicolon separates
  // parameters too, unless it is a normal character.
  explicit QueryStringDecoder(std::string_view uri, bool hasPath = true, int32_t maxParams = kDefaultMaxParams,
                              bool semicolonIsNormalChar = false);

  std::string uri() const { return uri_; }
  std::string rawPath() const { return uri_.substr(0, pathLength_); }
  std::string rawQuery() const;
  std::string path() const;
  // A name with no "=" has the value "".
  const Parameters& parameters() const&;
  Parameters parameters() && { return parseParameters(); }
  std::string toString() const { return uri_; }

  // Decodes escapes, and "+" as a space.
  static std::string decodeComponent(std::string_view text);

 private:
  Parameters parseParameters() const;

  std::string uri_;
  size_t pathLength_;
  int32_t maxParams_;
  bool semicolonIsNormalChar_;
  mutable std::optional<Parameters> parameters_;
};

}  // namespace netty
