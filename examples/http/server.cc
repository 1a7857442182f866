// Serves GET /plaintext, POST /echo and GET /metrics over HTTP/1.1. The handler is in hello_handler.cc.
#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/debug_pages.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(int32_t, debug_port, -1,
          "Serves GET /channels and GET /buffers on this port of 127.0.0.1. 0 picks a free one.");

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
    const int32_t debugPort = absl::GetFlag(FLAGS_debug_port);
    if (debugPort < 0) return transport.serve(b);
    ResourceLeakDetector::setLevel(ResourceLeakDetector::Level::kSimple);
    NioEventLoopGroup debugGroup(1);
    return transport.serve(b, [&] {
      fmt::print("debug pages on {}\n", example::serveDebugPages(debugGroup, transport.group(), debugPort));
    });
  });
}
