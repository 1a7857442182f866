// WebSocketServerProtocolHandler does the handshake for requests to its path, and deals with control frames. Later
// handlers get the other requests, a HandshakeComplete event, and then text, binary and continuation frames.
//
//   pipeline.addLast(make<HttpServerCodec>(), make<WebSocketServerProtocolHandler>("/ws"), make<MyHandler>());
//
// A request to its path that is not a handshake gets 400, or 426 if it is for another version, and a close. One from an
// origin that is not allowed gets 403. Any answer waits until the responses to earlier requests have been written
// through the handler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/internal/answers_in_turn.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_config.h"

namespace netty {

class WebSocketServerProtocolHandler : public internal::AnswersInTurn<internal::WebSocketProtocolHandler> {
 public:
  // User events. kHandshakeComplete comes just before HandshakeComplete, which says more.
  enum class ServerHandshakeStateEvent : uint8_t { kHandshakeComplete, kHandshakeTimeout };

  class HandshakeComplete {
   public:
    HandshakeComplete(AsciiString uri, HttpHeaders headers, std::optional<std::string> subprotocol)
        : uri_(std::move(uri)), headers_(std::move(headers)), subprotocol_(std::move(subprotocol)) {}

    const AsciiString& requestUri() const { return uri_; }
    const HttpHeaders& requestHeaders() const { return headers_; }
    const std::optional<std::string>& selectedSubprotocol() const { return subprotocol_; }

   private:
    AsciiString uri_;
    HttpHeaders headers_;
    std::optional<std::string> subprotocol_;
  };

  explicit WebSocketServerProtocolHandler(WebSocketServerProtocolConfig config);
  explicit WebSocketServerProtocolHandler(std::string_view websocketPath, std::string_view subprotocols = {},
                                          bool allowExtensions = false,
                                          int32_t maxFrameSize = WebSocketDecoderConfig::kDefaultMaxFramePayloadLength,
                                          bool allowMaskMismatch = false, bool checkStartsWith = false);

  void handlerAdded(ChannelHandlerContext& ctx) override;

 private:
  bool answersItself(const Message& msg) const final;
  void readInTurn(ChannelHandlerContext& ctx, Message&& msg) final;
  bool isWebSocketPath(std::string_view uri) const;
  void examine(ChannelHandlerContext& ctx, Message&& msg);
  void handshake(ChannelHandlerContext& ctx, HttpRequest& request);
  void refuse(ChannelHandlerContext& ctx, std::string_view why,
              const HttpResponseStatus& status = HttpResponseStatus::kBadRequest);

  const WebSocketServerProtocolConfig config_;
  bool inOwnRequest_ = false;
  bool refused_ = false;
};

}  // namespace netty
