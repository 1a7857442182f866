// WebSocketServerExtensionHandler agrees to a client's extensions. It goes before the protocol handler, which must
// allow extensions. Make one for each channel.
//
//   pipeline.addLast(make<HttpServerCodec>(), make<WebSocketServerExtensionHandler>(stamps, deflate),
//                    make<WebSocketServerProtocolHandler>("/ws", "", true), make<MyHandler>());
//
// Each offer, in the client's order, goes to the first handshaker that takes it, unless it is malformed or needs a
// reserved bit that is taken. As the 101 passes, the extensions' handlers replace this one. A frame with a reserved bit
// that none of them uses then closes the connection, and raises CorruptedWebSocketFrameException.
#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class WebSocketServerExtensionHandler : public ChannelDuplexHandler {
 public:
  using Handshakers = std::vector<Ref<WebSocketServerExtensionHandshaker>>;

  explicit WebSocketServerExtensionHandler(Handshakers handshakers);
  template <std::derived_from<WebSocketServerExtensionHandshaker>... T>
  explicit WebSocketServerExtensionHandler(Ref<T>... handshakers)
      : WebSocketServerExtensionHandler(Handshakers{std::move(handshakers)...}) {}

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  // These do the work for each head, and pass it on. An override that only passes a request on declines its offers.
  virtual void onHttpRequestChannelRead(ChannelHandlerContext& ctx, Ref<HttpRequest> request);
  virtual void onHttpResponseWrite(ChannelHandlerContext& ctx, Ref<HttpResponse> response,
                                   const ChannelPromise& promise);

 private:
  const Handshakers handshakers_;
  std::string offers_;  // Of the latest request for a WebSocket.
};

}  // namespace netty
