// Serves GET /plaintext, POST /echo and GET /metrics over HTTP/1.1. The handler is in hello_handler.cc.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers GET /plaintext, and streams the body of POST /echo back.", [] {
    const Ref<SslContext> tls = example::serverSslContext();
    PrometheusExporter metrics;
    example::Transport transport;
    metrics.add("workers", transport.group()).add("pooled", ByteBufAllocator::defaultAllocator());
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([tls, &metrics](SocketChannel& ch) {
      if (tls) ch.pipeline().addLast(tls->newHandler(ch.alloc()));
      example::serveHttp1(ch.pipeline(), &metrics);
    });
    return transport.serve(b);
  });
}
