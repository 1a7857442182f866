// Sends each line of standard input to --url as a text message, and waits for a message in return. Prints all that
// come.
#include <chrono>
#include <iostream>
#include <string>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, url, "ws://127.0.0.1:8007/echo", "Where to connect");
ABSL_FLAG(bool, compress, true, "Whether to offer permessage-deflate");

using namespace netty;

namespace {

constexpr int32_t kMaxMessage = 16 * 1024 * 1024;

// Completes one promise when the handshake is over, and then one for each answer.
class PrintHandler : public SimpleChannelInboundHandler<WebSocketFrame> {
 public:
  explicit PrintHandler(Promise<void> ready) : awaited_(std::move(ready)) {}

  // Call it on the channel's loop.
  void ask(Channel& channel, const std::string& line, Promise<void> answered) {
    awaited_ = std::move(answered);
    if (failure_) return fail(failure_);
    channel.writeAndFlush(make<TextWebSocketFrame>(line)).addListener(ChannelFutureListener::kFireExceptionOnFailure);
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    using State = WebSocketClientProtocolHandler::ClientHandshakeStateEvent;
    const State* state = event.as<State>();
    if (state != nullptr && *state == State::kHandshakeComplete) awaited_.trySuccess();
    if (state != nullptr && *state == State::kHandshakeTimeout) fail(TimeoutException("the handshake timed out"));
  }

  // A slow reader of our output blocks the loop. With one connection, that is just the backpressure we want.
  void channelRead0(ChannelHandlerContext& ctx, WebSocketFrame& message) override {
    if (const auto* close = message.as<CloseWebSocketFrame>()) {
      fail(IOException(fmt::format("the server closed with the status {}", close->statusCode())));
      ctx.close();
      return;
    }
    if (!(std::cout << message.content().readableView() << '\n' << std::flush))
      throw IOException("cannot write standard output");
    awaited_.trySuccess();
  }

  void channelInactive(ChannelHandlerContext& ctx) override { fail(IOException("the connection ended")); }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fail(cause);
    ctx.close();
  }

 private:
  void fail(const Throwable& cause) {
    if (!failure_) failure_ = cause;
    awaited_.tryFailure(failure_);
  }

  Promise<void> awaited_;
  Throwable failure_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Sends lines to a WebSocket server, and prints its answers.", [] {
    const auto handshaker = make<WebSocketClientHandshaker>(WebSocketClientProtocolConfig{
        .webSocketUri = absl::GetFlag(FLAGS_url),
        .allowExtensions = absl::GetFlag(FLAGS_compress),
        .maxFramePayloadLength = kMaxMessage,
        .handleCloseFrames = false,
        .forceCloseTimeout = std::chrono::seconds(5),
    });
    const Ref<SslContext> tls = handshaker->uri().isSecure() ? example::clientSslContext() : nullptr;

    example::Transport transport;
    const Promise<void> ready = transport.group().next().newPromise<void>();
    const auto printer = make<PrintHandler>(ready);
    Bootstrap b = transport.client();
    b.handler([=](SocketChannel& ch) {
      if (tls)
        ch.pipeline().addLast(tls->newHandler(ch.alloc(), handshaker->uri().getHost(), handshaker->uri().getPort()));
      ch.pipeline().addLast(make<HttpClientCodec>());
      if (handshaker->config().allowExtensions) ch.pipeline().addLast(make<WebSocketClientCompressionHandler>());
      ch.pipeline().addLast(make<WebSocketClientProtocolHandler>(handshaker),
                            make<WebSocketFrameAggregator>(kMaxMessage), printer);
    });
    const ChannelFuture connected = b.connect(handshaker->uri().getHost(), handshaker->uri().getPort()).await();
    if (!connected.isSuccess()) ready.tryFailure(connected.cause());
    ready.sync();

    const Ref<Channel> channel = connected.channel();
    for (std::string line; std::getline(std::cin, line);) {
      if (!CharsetUtil::isWellFormed(line, CharsetUtil::kUtf8)) throw IllegalArgumentException("a line is not UTF-8");
      const Promise<void> answered = channel->eventLoop().newPromise<void>();
      channel->eventLoop().execute([=] { printer->ask(*channel, line, answered); });
      answered.sync();
    }
    handshaker->close(*channel, make<CloseWebSocketFrame>(WebSocketCloseStatus::kNormalClosure));
    channel->closeFuture().sync();
    return 0;
  });
}
