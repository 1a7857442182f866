// The Sec-WebSocket-Extensions header of permessage-deflate (RFC 7692, section 7.1). Internal.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/handler/codec/websocket/web_socket_compression_config.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension_data.h"

namespace netty::internal {

// What has been agreed, as one side sees it.
struct DeflateTerms {
  int32_t windowBits;
  bool noContextTakeover;
  bool peerNoContextTakeover;
  bool isPerFrame = false;  // As in deflate-frame.
};

// What Netty's constructors can forbid, and a WebSocketCompressionConfig always allows.
struct DeflateLeeway {
  // The peer may limit this side's window, and a client may ask a server to give up its context.
  bool grantsWindow = true;
  bool grantsNoContext = true;
  // A server asks a client to give up its context even if the client has not offered to.
  bool asksUnoffered = true;
};

struct DeflateAcceptance {
  DeflateTerms terms;
  WebSocketExtensionData response;
};

// Gives `config`, or throws IllegalArgumentException.
WebSocketCompressionConfig checked(const WebSocketCompressionConfig& config);

// The server's side. There is nothing unless the offer is of this extension, well-formed, and within the leeway.
std::optional<DeflateAcceptance> acceptDeflateOffer(const WebSocketExtensionData& data,
                                                    const WebSocketCompressionConfig& config,
                                                    const DeflateLeeway& leeway = {});

// The client's side. There are no terms unless the response is a valid answer to the offer.
WebSocketExtensionData deflateOffer(const WebSocketCompressionConfig& config, const DeflateLeeway& leeway);
std::optional<DeflateTerms> checkDeflateResponse(const WebSocketExtensionData& data,
                                                 const WebSocketCompressionConfig& config,
                                                 const DeflateLeeway& leeway = {});

}  // namespace netty::internal
