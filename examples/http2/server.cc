// Serves the http example's handler over HTTP/2 and HTTP/1.1. With --cert, ALPN chooses between them. Without, a client
// gets HTTP/2 if it asks for an upgrade, as `curl --http2` does, or if it starts with HTTP/2's preface.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/cleartext_http2_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_server_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

// Gets what concerns no single stream.
class ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  // A cleartext connection has begun with the handlers of HTTP/1.1.
  void handlerAdded(ChannelHandlerContext& ctx) override {
    ctx.pipeline().removeIfExists<HttpServerKeepAliveHandler>();
    ctx.pipeline().removeIfExists<HttpServerExpectContinueHandler>();
    ctx.pipeline().removeIfExists<example::HelloHandler>();
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    // The codec has answered a peer's fault, and is closing the connection.
    if (cause.is<Http2Exception>()) return;
    if (!cause.isOrIsCausedBy<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }
};

Ref<Http2MultiplexHandler> newMultiplexHandler() {
  return make<Http2MultiplexHandler>([](Http2StreamChannel& stream) {
    stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true),
                              make<HttpServerExpectContinueHandler>(), make<example::HelloHandler>());
  });
}

void serveHttp2(ChannelPipeline& pipeline) {
  pipeline.addLast(Http2FrameCodecBuilder::forServer().build(), newMultiplexHandler(), make<ConnectionHandler>());
}

// A request is held whole while it is upgraded, so one with a long body is streamed over HTTP/1.1 instead.
class UpgradeHandler : public HttpServerUpgradeHandler {
 public:
  explicit UpgradeHandler(Ref<HttpServerCodec> codec)
      : HttpServerUpgradeHandler(std::move(codec), codecFor, kMaxBody) {}

 private:
  static constexpr int32_t kMaxBody = 64 * 1024;

  static Ref<UpgradeCodec> codecFor(std::string_view protocol) {
    if (protocol != Http2CodecUtil::kHttpUpgradeProtocolName) return nullptr;
    return make<Http2ServerUpgradeCodec>(Http2FrameCodecBuilder::forServer().build(), newMultiplexHandler(),
                                         make<ConnectionHandler>());
  }

  bool shouldHandleUpgradeRequest(HttpRequest& request) override {
    return !HttpUtil::isTransferEncodingChunked(request) && HttpUtil::getContentLength(request, 0) <= kMaxBody;
  }
};

void serveCleartext(ChannelPipeline& pipeline) {
  const auto codec = make<HttpServerCodec>();
  pipeline.addLast(make<CleartextHttp2ServerUpgradeHandler>(codec, make<UpgradeHandler>(codec),
                                                            [](Channel& ch) { serveHttp2(ch.pipeline()); }),
                   make<HttpServerKeepAliveHandler>(), make<HttpServerExpectContinueHandler>(),
                   make<example::HelloHandler>());
}

class VersionChooser : public ApplicationProtocolNegotiationHandler {
 public:
  VersionChooser() : ApplicationProtocolNegotiationHandler(ApplicationProtocolNames::kHttp11) {}

  void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) override {
    protocol == ApplicationProtocolNames::kHttp2 ? serveHttp2(ctx.pipeline()) : example::serveHttp1(ctx.pipeline());
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers GET /plaintext and POST /echo over HTTP/2.", [] {
    const Ref<SslContext> tls =
        example::serverSslContext({ApplicationProtocolNames::kHttp2, ApplicationProtocolNames::kHttp11});
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([tls](SocketChannel& ch) {
      if (!tls) return serveCleartext(ch.pipeline());
      ch.pipeline().addLast(tls->newHandler(ch.alloc()), make<VersionChooser>());
    });
    return transport.serve(b);
  });
}
