// Serves GET /plaintext and POST /echo over HTTP/1.1. The handler is in hello_handler.cc.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/netty.h"

using namespace netty;

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers GET /plaintext, and streams the body of POST /echo back.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([](SocketChannel& ch) {
      ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(),
                            make<HttpServerExpectContinueHandler>(), make<example::HelloHandler>());
    });
    return transport.serve(b);
  });
}
