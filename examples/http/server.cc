// Serves GET /plaintext and POST /echo over HTTP/1.1. The handler is in hello_handler.cc.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/common/tls.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers GET /plaintext, and streams the body of POST /echo back.", [] {
    const Ref<SslContext> tls = example::serverSslContext();
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([tls](SocketChannel& ch) {
      if (tls) ch.pipeline().addLast(tls->newHandler(ch.alloc()));
      example::serveHttp1(ch.pipeline());
    });
    return transport.serve(b);
  });
}
