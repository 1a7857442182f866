// Fetches --url over HTTP/2, with the http example's handler: by ALPN for https, and by prior knowledge for http.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/download.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/ssl/application_protocol_config.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

// Tells why the connection failed, also if there is no stream to hear of it.
class ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  explicit ConnectionHandler(Promise<int32_t> status) : status_(std::move(status)) {}

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    status_.tryFailure(cause);
    ctx.close();
  }

 private:
  const Promise<int32_t> status_;
};

void fetch(const example::Url& url, example::Transport& transport, const Promise<int32_t>& status) {
  const InetSocketAddress server = url.address();
  Ref<SslHandler> tls;
  if (url.isSecure) {
    tls = example::clientSslContext({ApplicationProtocolNames::kHttp2})
              ->newHandler(ByteBufAllocator::defaultAllocator(), server.getHostString(), server.getPort());
  }
  Bootstrap b = transport.client();
  b.handler([=](SocketChannel& ch) {
    if (tls) ch.pipeline().addLast(tls);
    ch.pipeline().addLast(Http2FrameCodecBuilder::forClient().build(), make<Http2MultiplexHandler>(),
                          make<ConnectionHandler>(status));
  });
  const Ref<Channel> connection = b.connect(server).sync().channel();
  if (tls) {
    tls->handshakeFuture().sync();
    if (tls->applicationProtocol().empty()) throw IOException("the server does not offer HTTP/2");
  }

  Http2StreamChannelBootstrap streams(connection);
  streams.handler([status](Http2StreamChannel& stream) {
    stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/false),
                              make<HttpContentDecompressor>(false, INT64_MAX), example::newDownloadHandler(status));
  });
  streams.open().get()->writeAndFlush(url.newRequest()).addListener(ChannelFutureListener::kFireExceptionOnFailure);
  status.await();
  connection->close().await();
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Fetches --url over HTTP/2, and prints the body.", [] {
    const auto url = example::Url::fromFlag();
    example::Transport transport;
    const Promise<int32_t> status = transport.group().next().newPromise<int32_t>();
    try {
      fetch(url, transport, status);
    } catch (...) {
      status.tryFailure(Throwable::current());
    }
    example::awaitDownload(status);
    return 0;
  });
}
