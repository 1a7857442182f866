// Fetches --url over HTTP/3, with the http example's handler.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/download.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http3/http3.h"
#include "netty_cpp/handler/codec/http3/http3_frame_to_http_object_codec.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

Ref<QuicSslContext> newContext() {
  const auto files = example::TlsFiles::fromFlags();
  QuicSslContextBuilder builder = QuicSslContextBuilder::forClient();
  if (!files.cert.empty()) builder.keyManager(files.key, std::nullopt, files.cert);
  if (!files.trust.empty()) builder.trustManager(files.trust);
  return builder.applicationProtocols(Http3::supportedApplicationProtocols()).build();
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Fetches --url over HTTP/3, and prints the body.", [] {
    const auto url = example::Url::fromFlag();
    if (!url.isSecure) throw IllegalArgumentException("HTTP/3 needs a --url that starts with https://");
    example::Transport transport;
    Bootstrap b = transport.datagram();
    // A server may send a stream's whole window at once, which the system's default buffer would mostly drop.
    b.option(ChannelOption::kSoRcvbuf, 2 << 20);
    b.handler(Http3::newQuicClientCodecBuilder().sslContext(newContext()).build());
    const Ref<Channel> udp = b.bind(0).sync().channel();
    const Ref<QuicChannel> connection = QuicChannel::newBootstrap(udp)
                                            .handler(make<Http3ClientConnectionHandler>())
                                            .remoteAddress(url.address())
                                            .connect()
                                            .get();

    const Promise<int32_t> status = udp->eventLoop().newPromise<int32_t>();
    const auto stream = Http3::newRequestStream(*connection, [status](QuicStreamChannel& ch) {
      ch.pipeline().addLast(make<Http3FrameToHttpObjectCodec>(/*isServer=*/false),
                            make<HttpContentDecompressor>(false, INT64_MAX), example::newDownloadHandler(status));
    });
    stream.get()->writeAndFlush(url.newRequest()).addListener(ChannelFutureListener::kFireExceptionOnFailure);
    status.await();
    udp->close().await();
    example::awaitDownload(status);
    return 0;
  });
}
