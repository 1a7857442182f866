// HttpMethod, a value: one of the constants, or any other token from valueOf(). Case matters.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/ascii_string.h"

namespace netty {

class HttpMethod {
 public:
  static const HttpMethod kOptions, kGet, kHead, kPost, kPut, kPatch, kDelete, kTrace, kConnect;

  // Throws IllegalArgumentException unless the name is a token.
  static HttpMethod valueOf(std::string_view name) { return name == "GET" ? kGet : lookUp(name); }
  explicit HttpMethod(std::string_view name) : HttpMethod(valueOf(name)) {}

  std::string name() const { return name_.toString(); }
  const AsciiString& asciiName() const { return name_; }
  std::string toString() const { return name(); }

  // The constants share their text with their copies.
  bool operator==(const HttpMethod& other) const {
    return name_.view().data() == other.name_.view().data() || name_ == other.name_;
  }
  template <class H>
  friend H AbslHashValue(H state, const HttpMethod& method) {
    return H::combine(std::move(state), method.name_);
  }

 private:
  constexpr explicit HttpMethod(AsciiString&& name) : name_(std::move(name)) {}
  static HttpMethod lookUp(std::string_view name);

  AsciiString name_;
};

}  // namespace netty
