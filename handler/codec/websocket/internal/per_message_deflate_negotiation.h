// The Sec-WebSocket-Extensions header of permessage-deflate (RFC 7692, section 7.1). Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/websocket/web_socket_compression_config.h"

namespace netty::internal {

// What has been agreed, as one side sees it.
struct DeflateTerms {
  int32_t windowBits;
  bool noContextTakeover;
  bool peerNoContextTakeover;
};

struct DeflateAcceptance {
  DeflateTerms terms;
  std::string response;
};

// Gives `config`, or throws IllegalArgumentException.
WebSocketCompressionConfig checked(const WebSocketCompressionConfig& config);

// The server's side: takes the first offer that is well-formed, if there is one.
std::optional<DeflateAcceptance> acceptDeflateOffer(std::string_view offers, const WebSocketCompressionConfig& config);

// The client's side. There are no terms unless the response is a valid answer to the offer.
std::string deflateOffer(const WebSocketCompressionConfig& config);
std::optional<DeflateTerms> checkDeflateResponse(std::string_view response, const WebSocketCompressionConfig& config);

}  // namespace netty::internal
