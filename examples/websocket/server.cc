// Echoes WebSocket messages at /echo, and serves a chat page at /, which talks to /chat.
#include <atomic>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/websocket/chat_page.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/group/channel_group.h"

using namespace netty;

namespace {

constexpr int32_t kMaxEchoMessage = 4 * 1024 * 1024;
constexpr int32_t kMaxChatMessage = 8192;
constexpr int32_t kMaxChatBacklog = 1024 * 1024;

// Gets whole text and binary messages.
class MessageHandler : public SimpleChannelInboundHandler<WebSocketFrame> {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    // The protocol handler deals with faults that are found before it. This one comes from the aggregator.
    if (cause.is<TooLongFrameException>()) return closeWith(ctx, WebSocketCloseStatus::kMessageTooBig);
    closeWith(ctx, WebSocketCloseStatus::kInternalServerError);
  }

 protected:
  static void closeWith(ChannelHandlerContext& ctx, const WebSocketCloseStatus& status) {
    ctx.write(make<CloseWebSocketFrame>(status));
    ctx.close();
  }
};

class EchoHandler : public MessageHandler {
 public:
  void channelRead0(ChannelHandlerContext& ctx, WebSocketFrame& message) override { ctx.write(message); }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }
};

struct Room {
  const DefaultChannelGroup members{ImmediateEventExecutor::instance()};
  std::atomic<int64_t> visits = 0;
};

class ChatHandler : public MessageHandler {
 public:
  explicit ChatHandler(Room& room) : members_(room.members), name_(fmt::format("user{}", ++room.visits)) {}

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!event.is<WebSocketServerProtocolHandler::HandshakeComplete>()) return;
    // A user who falls this far behind is dropped, since waiting for one would hold up everybody.
    ctx.channel().config().setMaxPendingWriteBytes(kMaxChatBacklog);
    ctx.channel().config().setAutoRead(true);  // The router may have left it off.
    joined_ = members_.add(ctx.channel());
    announce("* " + name_ + " joined");
  }

  void channelRead0(ChannelHandlerContext& ctx, WebSocketFrame& message) override {
    const auto* text = message.as<TextWebSocketFrame>();
    if (text == nullptr) return closeWith(ctx, WebSocketCloseStatus::kInvalidMessageType);
    announce("[" + name_ + "] " + text->text());
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    if (joined_) announce("* " + name_ + " left");
  }

 private:
  void announce(const std::string& line) { members_.writeAndFlush(make<TextWebSocketFrame>(line)); }

  const ChannelGroup members_;
  const std::string name_;
  bool joined_ = false;
};

// Answers plain requests, and makes way for a WebSocket's handlers when one is asked for.
class Router : public SimpleChannelInboundHandler<FullHttpRequest> {
 public:
  explicit Router(Room& room) : room_(room) {}

  void channelRead0(ChannelHandlerContext& ctx, FullHttpRequest& request) override {
    if (const Throwable& fault = request.decoderResult().cause()) {
      return respond(ctx,
                     fault.is<TooLongHttpHeaderException>() ? HttpResponseStatus::kRequestHeaderFieldsTooLarge
                     : fault.is<TooLongHttpLineException>() ? HttpResponseStatus::kRequestUriTooLong
                                                            : HttpResponseStatus::kBadRequest,
                     /*keepAlive=*/false);
    }
    const std::string_view path = request.uri().view().substr(0, request.uri().view().find('?'));
    if (path == "/echo") return upgrade(ctx, request, kMaxEchoMessage, make<EchoHandler>(), {});
    // Otherwise any site that a user visits could join the chat from that user's browser.
    if (path == "/chat") return upgrade(ctx, request, kMaxChatMessage, make<ChatHandler>(room_), {"self"});
    if (path != "/") return respond(ctx, HttpResponseStatus::kNotFound);
    const bool reads = request.method() == HttpMethod::kGet || request.method() == HttpMethod::kHead;
    respond(ctx, reads ? HttpResponseStatus::kOk : HttpResponseStatus::kMethodNotAllowed);
  }

  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  static void upgrade(ChannelHandlerContext& ctx, FullHttpRequest& request, int32_t maxMessage,
                      const Ref<MessageHandler>& handler, std::vector<std::string> allowedOrigins) {
    const WebSocketServerProtocolConfig config = {
        .websocketPath = request.uri().toString(),
        .forceCloseTimeout = std::chrono::seconds(5),
        .decoderConfig = {.maxFramePayloadLength = maxMessage, .allowExtensions = true},
        .allowedOrigins = std::move(allowedOrigins)};
    ctx.pipeline()
        .addLast(make<WebSocketServerCompressionHandler>(WebSocketCompressionConfig{.maxInflatedSize = maxMessage}),
                 make<WebSocketServerProtocolHandler>(config), make<WebSocketFrameAggregator>(maxMessage), handler)
        .remove(ctx);
    ctx.fireChannelRead(request);
  }

  static void respond(ChannelHandlerContext& ctx, const HttpResponseStatus& status, bool keepAlive = true) {
    const auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status);
    if (status == HttpResponseStatus::kOk) {
      response->headers().set(HttpHeaderNames::kContentType, "text/html; charset=utf-8");
      response->content().writeBytes(example::kChatPage);
    }
    if (status == HttpResponseStatus::kMethodNotAllowed) response->headers().set(HttpHeaderNames::kAllow, "GET, HEAD");
    HttpUtil::setContentLength(*response, response->content().readableBytes());
    HttpUtil::setKeepAlive(*response, keepAlive);
    ctx.writeAndFlush(response);
  }

  Room& room_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Echoes WebSocket messages at /echo, and serves a chat page at /.", [] {
    const Ref<SslContext> tls = example::serverSslContext();
    Room room;
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([&room, tls](SocketChannel& ch) {
      if (tls) ch.pipeline().addLast(tls->newHandler(ch.alloc()));
      ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(),
                            make<HttpObjectAggregator>(8192), make<Router>(room));
    });
    return transport.serve(b);
  });
}
