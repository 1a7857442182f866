// WebSocketExtensionData, a value: one element of Sec-WebSocket-Extensions (RFC 6455, section 9.1).
//
//   WebSocketExtensionData("x-stamp", {{"unit", "ms"}, {"signed", std::nullopt}})
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

class WebSocketExtensionData {
 public:
  // Names and values, in their order. A parameter need have no value, and a peer may repeat one.
  using Parameters = std::vector<std::pair<std::string, std::optional<std::string>>>;

  // Throws IllegalArgumentException unless each name and value is a token.
  explicit WebSocketExtensionData(std::string name, Parameters parameters = {});
  // Nothing if the element is malformed. Quotes are undone.
  static std::optional<WebSocketExtensionData> tryParse(std::string_view element);

  const std::string& name() const { return name_; }
  const Parameters& parameters() const { return parameters_; }
  bool hasParameter(std::string_view name) const;
  // The value of the first of that name, if there is one and it has a value.
  std::optional<std::string> parameter(std::string_view name) const;

  // As it is in the header.
  std::string toString() const;
  bool operator==(const WebSocketExtensionData&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const WebSocketExtensionData& data) {
    return H::combine(std::move(state), data.name_, data.parameters_);
  }

 private:
  std::string name_;
  Parameters parameters_;
};

class WebSocketExtensionUtil {
 public:
  WebSocketExtensionUtil() = delete;

  // The elements of a header that are well-formed.
  static std::vector<WebSocketExtensionData> extractExtensions(std::string_view extensionHeader);
};

}  // namespace netty
