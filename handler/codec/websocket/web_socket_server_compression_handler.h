// WebSocketServerCompressionHandler accepts permessage-deflate if a client offers it. Later handlers see plain frames.
// It goes before the protocol handler, which must allow extensions.
//
//   pipeline.addLast(make<HttpServerCodec>(), make<WebSocketServerCompressionHandler>(),
//                    make<WebSocketServerProtocolHandler>("/ws", "", true), make<MyHandler>());
//
// A message that is corrupt or inflates past the limit closes the connection and raises DecompressionException.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/websocket/deflate_extension_handshakers.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_extension_handler.h"

namespace netty {

class WebSocketServerCompressionHandler : public WebSocketServerExtensionHandler {
 public:
  explicit WebSocketServerCompressionHandler(const WebSocketCompressionConfig& config = {})
      : WebSocketServerExtensionHandler(make<PerMessageDeflateServerExtensionHandshaker>(config)) {}
  // That is the config's maxInflatedSize, or 0 for the default.
  explicit WebSocketServerCompressionHandler(int32_t maxAllocation)
      : WebSocketServerExtensionHandler(make<PerMessageDeflateServerExtensionHandshaker>(maxAllocation)) {}
};

}  // namespace netty
