// Serves the http example's handler over HTTP/2. With --cert, ALPN chooses between that and HTTP/1.1; without, clients
// must know beforehand, as in `curl --http2-prior-knowledge`.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

// Gets what concerns no single stream.
class ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    // The codec has answered a peer's fault, and is closing the connection.
    if (cause.is<Http2Exception>()) return;
    if (!cause.is<IOException>() && !cause.cause().is<IOException>())
      fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }
};

void serveHttp2(ChannelPipeline& pipeline) {
  const auto initStream = [](Http2StreamChannel& stream) {
    stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true),
                              make<HttpServerExpectContinueHandler>(), make<example::HelloHandler>());
  };
  pipeline.addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(initStream),
                   make<ConnectionHandler>());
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
      if (!tls) return serveHttp2(ch.pipeline());
      ch.pipeline().addLast(tls->newHandler(ch.alloc()), make<VersionChooser>());
    });
    return transport.serve(b);
  });
}
