// WebSocketClientHandshaker does the opening handshake of one connection, and turns its HTTP pipeline into a WebSocket
// one. Call handshake() once the channel is active, and finishHandshake() with the response; or leave both to
// WebSocketClientProtocolHandler.
//
// Call finishHandshake() from the channelRead() that brings the response. Any thread may call the rest.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_config.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_uri.h"
#include "netty_cpp/handler/codec/websocket/web_socket_version.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

class WebSocketClientHandshaker : public ReferenceCounted {
 public:
  // Throws IllegalArgumentException for a bad URI, subprotocol or limit.
  explicit WebSocketClientHandshaker(WebSocketClientProtocolConfig config);

  const WebSocketClientProtocolConfig& config() const { return config_; }
  const WebSocketUri& uri() const { return uri_; }
  WebSocketVersion version() const { return WebSocketVersion::kV13; }
  std::string expectedSubprotocol() const { return config_.subprotocol; }
  bool isHandshakeComplete() const { return complete_; }
  // The server's choice.
  std::optional<std::string> actualSubprotocol() const { return complete_ ? actualSubprotocol_ : std::nullopt; }

  // Sends the request.
  ChannelFuture handshake(Channel& channel);
  // "ws-encoder" and "ws-decoder" take the place of the HTTP codec, and the aggregator goes. Frames follow once this
  // has returned. Unless the response accepts the request, it throws WebSocketClientHandshakeException.
  void finishHandshake(Channel& channel, HttpResponse& response);

  // Sends the frame. The server should then close; with a forceCloseTimeout, this side does so if it has not.
  // `from` is a Channel or a ChannelHandlerContext.
  template <class Invoker>
  ChannelFuture close(ChannelOutboundInvoker<Invoker>& from, Ref<CloseWebSocketFrame> frame) const {
    const ChannelFuture sent = from.writeAndFlush(std::move(frame));
    forceCloseLater(sent.channel());
    return sent;
  }

 private:
  // Gives the subprotocol.
  std::optional<std::string> verify(Channel& channel, HttpResponse& response) const;
  void forceCloseLater(Channel& channel) const;

  const WebSocketClientProtocolConfig config_;
  const WebSocketUri uri_;
  const std::vector<std::string> subprotocols_;
  const std::string key_;
  Ref<HttpRequest> request_;  // Until the response, because a user's handler may add an offer to it.
  std::optional<std::string> actualSubprotocol_;
  std::atomic<bool> started_ = false;
  std::atomic<bool> complete_ = false;
};

}  // namespace netty
