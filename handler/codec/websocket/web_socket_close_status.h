// WebSocketCloseStatus: why a connection ends, as a code and a reason. A value, which compares by its code alone.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/ascii_string.h"

namespace netty {

class WebSocketCloseStatus {
 public:
  static const WebSocketCloseStatus kNormalClosure, kEndpointUnavailable, kProtocolError, kInvalidMessageType,
      kInvalidPayloadData, kPolicyViolation, kMessageTooBig, kMandatoryExtension, kInternalServerError, kServiceRestart,
      kTryAgainLater, kBadGateway;
  // These describe an end, and cannot be sent.
  static const WebSocketCloseStatus kEmpty, kAbnormalClosure, kTlsHandshakeFailed;

  // With `validate`, both throw IllegalArgumentException unless isValidStatusCode().
  WebSocketCloseStatus(int32_t code, std::string_view reasonText, bool validate = true);
  static WebSocketCloseStatus valueOf(int32_t code);
  // Whether a close frame may carry it.
  static constexpr bool isValidStatusCode(int32_t code) {
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
  }

  int32_t code() const { return code_; }
  std::string reasonText() const { return reason_.toString(); }
  std::string toString() const { return std::to_string(code_) + " " + reasonText(); }

  bool operator==(const WebSocketCloseStatus& other) const { return code_ == other.code_; }
  std::strong_ordering operator<=>(const WebSocketCloseStatus& other) const { return code_ <=> other.code_; }
  template <class H>
  friend H AbslHashValue(H state, const WebSocketCloseStatus& status) {
    return H::combine(std::move(state), status.code_);
  }

 private:
  constexpr WebSocketCloseStatus(std::string_view literal, int32_t code)
      : code_(code), reason_(AsciiString::cached(literal)) {}

  int32_t code_;
  AsciiString reason_;
};

}  // namespace netty
