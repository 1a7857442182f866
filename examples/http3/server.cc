// Serves the http example's handler on one port number: HTTP/3 over UDP, and HTTP/2 and HTTP/1.1 over TCP, where each
// response tells of HTTP/3 with Alt-Svc. With a --transport other than nio, each loop has a UDP socket of its own.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/http3/http3.h"
#include "netty_cpp/handler/codec/http3/http3_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/quic/quic_codec_dispatcher.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/unix/unix_channel_option.h"

using namespace netty;

namespace {

void serveStream(Channel& stream, const Ref<ChannelHandler>& codec) {
  stream.pipeline().addLast(codec, make<HttpServerExpectContinueHandler>(), make<example::HelloHandler>());
}

class Http3Server : public QuicCodecDispatcher {
 public:
  explicit Http3Server(const example::TlsFiles& files) {
    QuicSslContextBuilder builder = QuicSslContextBuilder::forServer(files.key, std::nullopt, files.cert);
    if (!files.trust.empty()) builder.trustManager(files.trust).clientAuth(ClientAuth::kRequire);
    tls_ = builder.applicationProtocols(Http3::supportedApplicationProtocols()).build();
  }

 private:
  void initChannel(Channel& channel, int32_t idLength, Ref<QuicConnectionIdGenerator> ids) override {
    QuicServerCodecBuilder builder = Http3::newQuicServerCodecBuilder();
    builder.sslContext(tls_).localConnectionIdLength(idLength).connectionIdAddressGenerator(std::move(ids));
    builder.handler([](QuicChannel& connection) {
      connection.pipeline().addLast(make<Http3ServerConnectionHandler>([](QuicStreamChannel& stream) {
        serveStream(stream, make<Http3FrameToHttpObjectCodec>(/*isServer=*/true));
      }));
    });
    channel.pipeline().addLast(builder.build());
  }

  Ref<QuicSslContext> tls_;
};

class AltSvcHandler : public ChannelOutboundHandlerAdapter {
 public:
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (auto* response = msg.as<HttpResponse>()) {
      const int32_t port = ctx.channel().localAddress().as<InetSocketAddress>()->getPort();
      response->headers().set("alt-svc", fmt::format("h3=\":{}\"", port));
    }
    ctx.write(std::move(msg), promise);
  }
};

// Gets what concerns no single stream of HTTP/2. The codec answers a peer's fault by itself.
class ClosingHandler : public ChannelInboundHandlerAdapter {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!cause.is<Http2Exception>()) ctx.close();
  }
};

class VersionChooser : public ApplicationProtocolNegotiationHandler {
 public:
  VersionChooser() : ApplicationProtocolNegotiationHandler(ApplicationProtocolNames::kHttp11) {}

  void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) override {
    if (protocol != ApplicationProtocolNames::kHttp2) {
      example::serveHttp1(ctx.pipeline());
      return advertise(ctx.pipeline());
    }
    ctx.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(),
                           make<Http2MultiplexHandler>([](Channel& stream) {
                             serveStream(stream, make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true));
                             advertise(stream.pipeline());
                           }),
                           make<ClosingHandler>());
  }

 private:
  static void advertise(ChannelPipeline& pipeline) {
    pipeline.addBefore(*pipeline.context<example::HelloHandler>(), "", make<AltSvcHandler>());
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers GET /plaintext and POST /echo over HTTP/3, HTTP/2 and HTTP/1.1.", [] {
    const Ref<SslContext> tls =
        example::serverSslContext({ApplicationProtocolNames::kHttp2, ApplicationProtocolNames::kHttp11});
    if (!tls) throw IllegalArgumentException("HTTP/3 needs a certificate: give --cert and --key");
    example::Transport transport;
    ServerBootstrap tcp = transport.server();
    tcp.childHandler(
        [tls](SocketChannel& ch) { ch.pipeline().addLast(tls->newHandler(ch.alloc()), make<VersionChooser>()); });
    Bootstrap udp = transport.datagram();
    udp.handler(make<Http3Server>(example::TlsFiles::fromFlags()));
    if (transport.canSharePort()) udp.option(UnixChannelOption::kSoReuseport, true);
    return transport.serve(tcp, [&] {
      // The group gives each channel the next of its loops.
      const int32_t sockets = transport.canSharePort() ? EventLoopGroupView(transport.group()).executorCount() : 1;
      for (int32_t i = 0; i < sockets; ++i) transport.alsoDrain(udp.bind(transport.localAddress()).sync().channel());
    });
  });
}
