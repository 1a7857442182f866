// Our end of operation_test.py: an HTTP server with limits, a TLS client, or a client with a pool of HTTP/2 streams.
#include <atomic>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/http2/pool/http2_stream_pool.h"
#include "netty_cpp/handler/ssl/reloadable_ssl_context.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/transport/bootstrap/server_channel_option.h"

ABSL_FLAG(std::string, role, "http", "http or http2 to serve; handshake or pool to connect");
ABSL_FLAG(int32_t, limit, 0, "The most connections");
ABSL_FLAG(int32_t, idle_millis, 0, "A server's deadline for idle connections");
ABSL_FLAG(int32_t, requests, 0, "How many requests the pool gets at once");
ABSL_FLAG(std::string, cert, "", "A key store that ends in .p12, or a certificate whose key is in --key");
ABSL_FLAG(std::string, key, "", "The key's file or, for a key store, its alias");
ABSL_FLAG(std::string, trust, "", "A key store that ends in .p12, or certificates");
ABSL_FLAG(std::string, crl, "", "Revocation lists");
ABSL_FLAG(std::string, ocsp, "", "What a server staples; for a client, anything makes it require a response");
ABSL_FLAG(std::string, ticket_key, "", "16 bytes, which serve as the name and as both keys");
ABSL_FLAG(std::string, only, "", "The one subject that a trust callback accepts, after a delay");
ABSL_FLAG(std::string, key_log, "", "The file for the secrets");

using namespace netty;
using namespace std::chrono_literals;
using absl::GetFlag;

namespace {

KeyStore storeAt(const std::string& path) { return {path, "changeit"}; }

Ref<SslContext> loadTls(bool isServer) {
  const std::string cert = GetFlag(FLAGS_cert), key = GetFlag(FLAGS_key), trust = GetFlag(FLAGS_trust);
  SslContextBuilder b = !isServer                ? SslContextBuilder::forClient()
                        : cert.ends_with(".p12") ? SslContextBuilder::forServer(storeAt(cert), key)
                                                 : SslContextBuilder::forServer(cert, key);
  if (!trust.empty()) {
    (trust.ends_with(".p12") ? b.trustManager(storeAt(trust)) : b.trustManager(trust)).clientAuth(ClientAuth::kRequire);
  }
  if (!GetFlag(FLAGS_crl).empty()) b.revocationList(GetFlag(FLAGS_crl));
  if (!GetFlag(FLAGS_ocsp).empty()) isServer ? b.ocspResponse(GetFlag(FLAGS_ocsp)) : b.checkOcsp(OcspCheck::kRequire);
  if (!GetFlag(FLAGS_only).empty()) {
    b.trustCallback([](const TrustQuery& query, const Promise<bool>& trusted) {
      GlobalEventExecutor::instance().schedule([=] { trusted.trySuccess(query.peerPrincipal == GetFlag(FLAGS_only)); },
                                               20ms);
    });
  }
  if (!GetFlag(FLAGS_key_log).empty()) {
    b.keyLog([](std::string_view line) { std::ofstream(GetFlag(FLAGS_key_log), std::ios::app) << line << "\n"; });
  }
  if (GetFlag(FLAGS_role) == "pool")
    b.applicationProtocolConfig(ApplicationProtocolConfig({ApplicationProtocolNames::kHttp2}));
  return b.build();
}

std::atomic<int32_t> serving = 0;

// It answers with the number of requests that it is serving. /slow takes 300 ms, and /reload reloads the certificate.
class Responder final : public ChannelInboundHandlerAdapter {
 public:
  explicit Responder(Ref<ReloadableSslContext> tls) : tls_(std::move(tls)) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto* request = msg.as<HttpRequest>();
    if (request == nullptr) return;
    std::string text = std::to_string(++serving);
    try {
      if (request->uri() == "/reload") tls_->reload();
    } catch (const IllegalArgumentException& error) {
      text = error.what();
    }
    const auto answer = [&ctx, text] {
      --serving;
      auto response =
          make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk, Unpooled::copiedBuffer(text));
      HttpUtil::setContentLength(*response, std::ssize(text));
      ctx.writeAndFlush(std::move(response));
    };
    ctx.executor().schedule(ctx.pin(answer), request->uri() == "/slow" ? 300ms : 0ms);
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { ctx.close(); }

 private:
  const Ref<ReloadableSslContext> tls_;
};

int serve(example::Transport& transport) {
  const auto tls = GetFlag(FLAGS_cert).empty() ? nullptr : make<ReloadableSslContext>([] { return loadTls(true); });
  if (const std::string key = GetFlag(FLAGS_ticket_key); !key.empty()) {
    tls->sessionContext().setTicketKeys({OpenSslSessionTicketKey(key, key, key)});
  }
  const std::chrono::milliseconds idle(GetFlag(FLAGS_idle_millis));
  ServerBootstrap b = transport.server();
  b.option(ServerChannelOption::kMaxConnections, GetFlag(FLAGS_limit)).childHandler([=](Channel& ch) {
    if (tls) ch.pipeline().addLast(tls->newHandler(ch.alloc()));
    if (GetFlag(FLAGS_role) == "http2") {
      ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().idleTimeout(idle).build(),
                            make<Http2MultiplexHandler>(makeInitializer([tls](Channel& stream) {
                              stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(true),
                                                        make<Responder>(tls));
                            })));
    } else {
      const auto codec = make<HttpServerCodec>();
      codec->setIdleTimeout(idle);
      ch.pipeline().addLast(codec, make<Responder>(tls));
    }
  });
  return transport.serve(b);
}

class Quiet final : public ChannelInboundHandlerAdapter {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {}
};

int shakeHands(example::Transport& transport) {
  const InetSocketAddress server = example::address();
  const Ref<SslHandler> ssl =
      loadTls(false)->newHandler(ByteBufAllocator::defaultAllocator(), server.getHostString(), server.getPort());
  transport.client().handler([ssl](Channel& ch) { ch.pipeline().addLast(ssl, make<Quiet>()); }).connect(server).sync();
  const Throwable cause = ssl->handshakeFuture().await().cause();
  fmt::print("{}", cause ? cause.what() : ssl->engine().getSession().getPeerPrincipal());
  return 0;
}

// One GET of /body, which is sent again if a GOAWAY refuses it. Its result is the connection that gave a 200.
class Fetch final : public ChannelInboundHandlerAdapter {
 public:
  using Result = Promise<std::string>;
  Fetch(Ref<Http2StreamPool> pool, Result result) : pool_(std::move(pool)), result_(std::move(result)) {}

  static void start(const Ref<Http2StreamPool>& pool, const Result& result) {
    pool->acquire(make<Fetch>(pool, result)).addListener([result](const Future<Ref<Http2StreamChannel>>& stream) {
      if (!stream.isSuccess()) return void(result.tryFailure(stream.cause()));
      Http2Headers headers;
      headers.method("GET")
          .scheme(GetFlag(FLAGS_trust).empty() ? "http" : "https")
          .authority("localhost")
          .path("/body");
      stream.get()->writeAndFlush(make<DefaultHttp2HeadersFrame>(headers, true)).addListener([](const ChannelFuture&) {
      });
    });
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (const auto* head = msg.as<Http2HeadersFrame>()) isOk_ = head->headers().status() == "200";
    const auto* data = msg.as<Http2DataFrame>();
    if (isOk_ && data != nullptr && data->isEndStream()) result_.trySuccess(ctx.channel().parent()->id().asLongText());
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    isRefused_ |= event.is<Http2GoAwayFrame>();
  }
  void channelInactive(ChannelHandlerContext& ctx) override {
    isRefused_ ? start(pool_, result_) : void(result_.tryFailure(IOException("a stream ended with no answer")));
  }

 private:
  const Ref<Http2StreamPool> pool_;
  const Result result_;
  bool isOk_ = false;
  bool isRefused_ = false;
};

// Prints how many connections have served the requests.
int fetchAll(example::Transport& transport) {
  Bootstrap b = transport.client();
  b.remoteAddress(example::address());
  if (!GetFlag(FLAGS_trust).empty()) {
    b.handler(
        [tls = loadTls(false)](Channel& ch) { ch.pipeline().addLast(tls->newHandler(ch.alloc(), "127.0.0.1", 0)); });
  }
  const auto pool = make<Http2StreamPool>(b, Http2StreamPoolConfig{.maxConnections = GetFlag(FLAGS_limit)});
  std::vector<Fetch::Result> results;
  for (int32_t i = 0; i < GetFlag(FLAGS_requests); ++i) {
    Fetch::start(pool, results.emplace_back(pool->eventLoop().newPromise<std::string>()));
  }
  std::set<std::string> connections;
  for (const Fetch::Result& result : results) connections.insert(result.get());
  pool->closeAsync().sync();
  fmt::print("{}", connections.size());
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A server with limits, or a client.", [] {
    example::Transport transport;
    const std::string role = GetFlag(FLAGS_role);
    return role == "pool" ? fetchAll(transport) : role == "handshake" ? shakeHands(transport) : serve(transport);
  });
}
