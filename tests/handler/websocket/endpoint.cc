#include "netty_cpp/tests/handler/websocket/endpoint.h"

#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"

namespace netty::test {
namespace {

std::string wordFor(const WebSocketFrame& frame) {
  if (const auto* close = frame.as<CloseWebSocketFrame>()) return "close:" + std::to_string(close->statusCode());
  const std::string kind = frame.is<TextWebSocketFrame>()           ? "text"
                           : frame.is<BinaryWebSocketFrame>()       ? "binary"
                           : frame.is<ContinuationWebSocketFrame>() ? "more"
                           : frame.is<PingWebSocketFrame>()         ? "ping"
                                                                    : "pong";
  return kind + (frame.rsv() != 0 ? std::to_string(frame.rsv()) : "") + (frame.isFinalFragment() ? ":" : "+:") +
         std::string(frame.content().readableView());
}

class Describer final : public ChannelDuplexHandler {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* frame = msg.as<WebSocketFrame>()) msg = wordFor(*frame);
    if (const auto* request = msg.as<HttpRequest>()) msg = "request:" + request->uri().toString();
    if (msg.is<HttpContent>()) msg = "content";
    ctx.fireChannelRead(std::move(msg));
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    using Server = WebSocketServerProtocolHandler::ServerHandshakeStateEvent;
    using Client = WebSocketClientProtocolHandler::ClientHandshakeStateEvent;
    if (const auto* server = event.as<Server>()) {
      event = *server == Server::kHandshakeComplete ? "complete"s : "timeout"s;
    } else if (const auto* client = event.as<Client>()) {
      event = *client == Client::kHandshakeIssued     ? "issued"s
              : *client == Client::kHandshakeComplete ? "complete"s
                                                      : "timeout"s;
    } else if (const auto* done = event.as<WebSocketServerProtocolHandler::HandshakeComplete>()) {
      event = "open:" + done->requestUri().toString() + "," + done->selectedSubprotocol().value_or("-");
    }
    ctx.fireUserEventTriggered(std::move(event));
  }
};

// In place of Probed's first handler, whose words would mix with the inbound ones.
class Wire final : public ChannelDuplexHandler {
 public:
  explicit Wire(Record& record) : record_(record) {}

  void read(ChannelHandlerContext& ctx) override { ++record_.readRequests; }
  void flush(ChannelHandlerContext& ctx) override {
    if (!record_.holdFlushes) ctx.flush();
  }

 private:
  Record& record_;
};

}  // namespace

void Endpoint::setUp() {
  pipeline().addBefore("back", "", make<Describer>()).replace("front", "wire", make<Wire>(*this));
}

std::string Endpoint::feed(std::string_view bytes, size_t piece) {
  for (; !bytes.empty() && isOpen(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
    writeInbound(Unpooled::copiedBuffer(bytes.substr(0, piece)));
  }
  return take();
}

std::string Endpoint::sent() {
  std::string bytes;
  while (const auto buffer = readOutbound<ByteBuf>()) bytes += buffer->readableView();
  return bytes;
}

std::string Endpoint::sentFrames() {
  return Endpoint(make<WebSocket13FrameDecoder>(false, true, INT32_MAX, true)).feed(sent());
}

void Endpoint::resume() {
  holdFlushes = false;
  flush();
}

std::string Endpoint::acceptance(const std::string& moreHeaders) {
  pipeline().fireChannelActive();
  request = sent();
  const std::string name = "sec-websocket-key: ";
  return upgradeResponse(moreHeaders, internal::webSocketAccept(request.substr(request.find(name) + name.size(), 24)));
}

}  // namespace netty::test
