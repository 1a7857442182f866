#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"

#include "netty_cpp/util/exceptions.h"

namespace netty {

using CloseStatus = WebSocketCloseStatus;

constinit const CloseStatus CloseStatus::kNormalClosure("Bye", 1000);
constinit const CloseStatus CloseStatus::kEndpointUnavailable("Endpoint unavailable", 1001);
constinit const CloseStatus CloseStatus::kProtocolError("Protocol error", 1002);
constinit const CloseStatus CloseStatus::kInvalidMessageType("Invalid message type", 1003);
constinit const CloseStatus CloseStatus::kEmpty("Empty", 1005);
constinit const CloseStatus CloseStatus::kAbnormalClosure("Abnormal closure", 1006);
constinit const CloseStatus CloseStatus::kInvalidPayloadData("Invalid payload data", 1007);
constinit const CloseStatus CloseStatus::kPolicyViolation("Policy violation", 1008);
constinit const CloseStatus CloseStatus::kMessageTooBig("Message too big", 1009);
constinit const CloseStatus CloseStatus::kMandatoryExtension("Mandatory extension", 1010);
constinit const CloseStatus CloseStatus::kInternalServerError("Internal server error", 1011);
constinit const CloseStatus CloseStatus::kServiceRestart("Service Restart", 1012);
constinit const CloseStatus CloseStatus::kTryAgainLater("Try Again Later", 1013);
constinit const CloseStatus CloseStatus::kBadGateway("Bad Gateway", 1014);
constinit const CloseStatus CloseStatus::kTlsHandshakeFailed("TLS handshake failed", 1015);

WebSocketCloseStatus::WebSocketCloseStatus(int32_t code, std::string_view reasonText, bool validate)
    : code_(code), reason_(reasonText) {
  if (validate && !isValidStatusCode(code)) {
    throw IllegalArgumentException("a close frame cannot carry the status " + std::to_string(code));
  }
}

WebSocketCloseStatus WebSocketCloseStatus::valueOf(int32_t code) {
  for (const CloseStatus* known :
       {&kNormalClosure, &kEndpointUnavailable, &kProtocolError, &kInvalidMessageType, &kEmpty, &kAbnormalClosure,
        &kInvalidPayloadData, &kPolicyViolation, &kMessageTooBig, &kMandatoryExtension, &kInternalServerError,
        &kServiceRestart, &kTryAgainLater, &kBadGateway, &kTlsHandshakeFailed}) {
    if (known->code_ == code) return *known;
  }
  return {code, "Close status #" + std::to_string(code)};
}

}  // namespace netty
