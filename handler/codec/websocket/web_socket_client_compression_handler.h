// WebSocketClientCompressionHandler offers permessage-deflate. Later handlers see plain frames. It goes before the
// protocol handler, which must allow extensions.
//
//   pipeline.addLast(make<HttpClientCodec>(), make<WebSocketClientCompressionHandler>(),
//                    make<WebSocketClientProtocolHandler>(config), make<MyHandler>());
//
// An answer that does not fit the offer fails the handshake. A message that is corrupt or inflates past the limit
// closes the connection and raises DecompressionException.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/websocket/deflate_extension_handshakers.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_extension_handler.h"

namespace netty {

class WebSocketClientCompressionHandler : public WebSocketClientExtensionHandler {
 public:
  explicit WebSocketClientCompressionHandler(const WebSocketCompressionConfig& config = {})
      : WebSocketClientExtensionHandler(make<PerMessageDeflateClientExtensionHandshaker>(config)) {}
  // That is the config's maxInflatedSize, or 0 for the default.
  explicit WebSocketClientCompressionHandler(int32_t maxAllocation)
      : WebSocketClientExtensionHandler(make<PerMessageDeflateClientExtensionHandshaker>(maxAllocation)) {}
};

}  // namespace netty
