// A reverse proxy for the edge of a network. HttpReverseProxyHandler does the forwarding, and this file chooses what
// stands in front of it: a PROXY header, TLS, and HTTP/1.1 or HTTP/2.
#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/dns.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/gateway/metrics_page.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/reverse_proxy/http_reverse_proxy_handler.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/bootstrap/server_channel_option.h"
#include "netty_cpp/transport/metrics/prometheus_exporter.h"

ABSL_FLAG(std::vector<std::string>, upstream, {}, "The http or https URLs to forward to in turn, with commas between");
ABSL_FLAG(std::string, upstream_trust, "", "A PEM file with the certificates to trust, in place of the system's roots");
ABSL_FLAG(double, upstream_timeout_seconds, 60, "How long an upstream may keep a request waiting");
ABSL_FLAG(double, client_timeout_seconds, 60, "How long a client may be idle, or keep its request or response waiting");
ABSL_FLAG(int32_t, max_connections, 10'000, "Accepting pauses while this many clients are connected");
ABSL_FLAG(bool, proxy_protocol, false, "Each connection opens with a PROXY header, which names the client");
ABSL_FLAG(int32_t, metrics_port, -1, "Serves GET /metrics on this port of 127.0.0.1; 0 picks a free one");

using namespace netty;

namespace {

// What one client's connection is served with.
struct Gateway {
  void serve(ChannelPipeline& pipeline) const;

  void serveHttp1(ChannelPipeline& pipeline) const {
    const HttpDecoderConfig limits{.maxChunkSize = 64 * 1024, .requestHeadTimeout = client.clientTimeout};
    const auto codec = make<HttpServerCodec>(limits);
    codec->setIdleTimeout(client.clientTimeout);
    pipeline.addLast(codec, make<HttpServerKeepAliveHandler>(), make<HttpReverseProxyHandler>(upstreams, client));
  }
  void serveHttp2(ChannelPipeline& pipeline) const;

  Ref<HttpUpstreams> upstreams;
  Ref<SslContext> tls;
  HttpReverseProxyConfig client;
};

// Gets what concerns no single HTTP/2 stream.
class ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>()) ctx.close();
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    // The codec has answered a peer's fault, and is closing the connection.
    if (cause.is<Http2Exception>()) return;
    if (!cause.isOrIsCausedBy<IOException>()) ctx.fireExceptionCaught(cause);
    ctx.close();
  }
};

class VersionChooser : public ApplicationProtocolNegotiationHandler {
 public:
  explicit VersionChooser(Gateway gateway)
      : ApplicationProtocolNegotiationHandler(ApplicationProtocolNames::kHttp11), gateway_(std::move(gateway)) {}

  void configurePipeline(ChannelHandlerContext& ctx, const std::string& protocol) override {
    const bool isHttp2 = protocol == ApplicationProtocolNames::kHttp2;
    isHttp2 ? gateway_.serveHttp2(ctx.pipeline()) : gateway_.serveHttp1(ctx.pipeline());
  }

 private:
  const Gateway gateway_;
};

// Waits for the PROXY header, and then makes way for the handlers of the client that it names.
class ProxyHeaderHandler : public SimpleChannelInboundHandler<HAProxyMessage> {
 public:
  explicit ProxyHeaderHandler(Gateway gateway) : gateway_(std::move(gateway)) {}

  void handlerAdded(ChannelHandlerContext& ctx) override {
    deadline_ = ctx.executor().schedule(ctx.pin([&ctx] { ctx.close(); }), gateway_.client.clientTimeout);
  }
  void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { deadline_.cancel(); }

  void channelRead0(ChannelHandlerContext& ctx, HAProxyMessage& header) override {
    gateway_.client.clientAddress = header.source();  // It is null for the balancer's own health checks.
    ctx.pipeline().remove(*this);
    gateway_.serve(ctx.pipeline());
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>() || event.is<ChannelDrainEvent>()) ctx.close();
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& /*cause*/) override { ctx.close(); }

 private:
  Gateway gateway_;
  ScheduledFuture deadline_;
};

void Gateway::serve(ChannelPipeline& pipeline) const {
  if (!tls) return serveHttp1(pipeline);
  const Ref<SslHandler> ssl = tls->newHandler(pipeline.channel().alloc());
  ssl->setHandshakeTimeout(std::min(client.clientTimeout, SslHandler::kDefaultHandshakeTimeout));
  pipeline.addLast(ssl, make<VersionChooser>(*this));
}

void Gateway::serveHttp2(ChannelPipeline& pipeline) const {
  const auto initStream = [upstreams = upstreams, client = client](Http2StreamChannel& stream) {
    stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true),
                              make<HttpReverseProxyHandler>(upstreams, client));
  };
  Http2FrameCodecBuilder codec = Http2FrameCodecBuilder::forServer();
  codec.requestHeadTimeout(client.clientTimeout).idleTimeout(client.clientTimeout);
  pipeline.addLast(codec.build(), make<Http2MultiplexHandler>(initStream), make<ConnectionHandler>());
}

Duration secondsOf(double value, std::string_view flag) {
  if (!(value > 0)) throw IllegalArgumentException(fmt::format("{} must be positive", flag));
  return std::chrono::duration<double>(value);
}

Ref<HttpUpstreams> newUpstreams(const example::Transport& transport) {
  if (absl::GetFlag(FLAGS_upstream).empty()) throw IllegalArgumentException("--upstream=URL is needed");
  HttpUpstreamsConfig config{
      .timeout = secondsOf(absl::GetFlag(FLAGS_upstream_timeout_seconds), "--upstream_timeout_seconds")};
  if (const std::string trust = absl::GetFlag(FLAGS_upstream_trust); !trust.empty()) {
    config.sslContext = SslContextBuilder::forClient().trustManager(trust).build();
  }
  Bootstrap client = transport.client();
  // An address that does not answer must leave time for the name's next one.
  client.option(ChannelOption::kConnectTimeoutMillis, 5000).resolver(example::newResolver(transport));
  return make<HttpUpstreams>(client, absl::GetFlag(FLAGS_upstream), config);
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Forwards HTTP/1.1, HTTP/2 and WebSocket to --upstream.", [] {
    const auto tls = example::serverSslContext({ApplicationProtocolNames::kHttp2, ApplicationProtocolNames::kHttp11});
    example::Transport transport;
    const Duration patience = secondsOf(absl::GetFlag(FLAGS_client_timeout_seconds), "--client_timeout_seconds");
    const Gateway gateway{newUpstreams(transport), tls, {.clientTimeout = patience}};
    transport.onHangUp([&] {
      try {
        if (tls) tls->reload();
      } catch (const std::exception& error) {
        fmt::print(stderr, "keeping the old certificate: {}\n", error.what());
      }
    });

    ServerBootstrap b = transport.server();
    b.option(ServerChannelOption::kMaxConnections, absl::GetFlag(FLAGS_max_connections))
        .childOption(ChannelOption::kAllowHalfClosure, true)
        .childHandler([gateway, hasHeader = absl::GetFlag(FLAGS_proxy_protocol)](SocketChannel& ch) {
          if (!hasHeader) return gateway.serve(ch.pipeline());
          ch.pipeline().addLast(make<HAProxyMessageDecoder>(), make<ProxyHeaderHandler>(gateway));
        });

    const int32_t metricsPort = absl::GetFlag(FLAGS_metrics_port);
    if (metricsPort < 0) return transport.serve(b);
    PrometheusExporter exporter;
    exporter.add("workers", transport.group()).add("pooled", ByteBufAllocator::defaultAllocator());
    NioEventLoopGroup metricsGroup(1);
    return transport.serve(b, [&] {
      const auto render = [&] { return exporter.render() + gateway.upstreams->renderMetrics(); };
      fmt::print("metrics on {}\n", example::serveMetrics(metricsGroup, metricsPort, render));
    });
  });
}
