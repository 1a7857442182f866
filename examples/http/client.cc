// Fetches --url over HTTP/1.1, and prints the body as it comes. The handler is in download.cc.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/download.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/netty.h"

using namespace netty;

int main(int argc, char** argv) {
  return example::run(argc, argv, "Fetches --url, and prints the body.", [] {
    const auto url = example::Url::fromFlag();
    const InetSocketAddress server = url.address();
    const Ref<SslContext> tls = url.isSecure ? example::clientSslContext() : nullptr;
    const Ref<FullHttpRequest> request = url.newRequest();
    HttpUtil::setKeepAlive(*request, false);

    example::Transport transport;
    const Promise<int32_t> status = transport.group().next().newPromise<int32_t>();
    Bootstrap b = transport.client();
    b.handler([=](SocketChannel& ch) {
      if (tls) ch.pipeline().addLast(tls->newHandler(ch.alloc(), server.getHostString(), server.getPort()));
      // The body is never held whole, so its size needs no limit.
      ch.pipeline().addLast(make<HttpClientCodec>(), make<HttpContentDecompressor>(false, INT64_MAX),
                            example::newDownloadHandler(status));
    });
    const ChannelFuture connected = b.connect(server).await();
    if (connected.isSuccess()) {
      connected.channel().writeAndFlush(request).addListener(ChannelFutureListener::kFireExceptionOnFailure);
    } else {
      status.tryFailure(connected.cause());
    }
    example::awaitDownload(status);
    return 0;
  });
}
