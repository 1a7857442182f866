// The README's program, on a free port.
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "buffer/byte_buf.h"
#include "netty_cpp/netty.h"

using namespace netty;

class EchoHandler : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ctx.write(std::move(msg)); }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }
};

int main() {
  NioEventLoopGroup boss(1), workers;
  ServerBootstrap b;
  b.group(boss, workers)
      .channel<NioServerSocketChannel>()
      .childOption(ChannelOption::kSoKeepalive, true)
      .childHandler([](SocketChannel& ch) { ch.pipeline().addLast(make<EchoHandler>()); });
  Ref<Channel> server = b.bind("127.0.0.1", 0).sync().channel();
  fmt::print("{}{}\n", absl::StrCat(mine::kGreeting, " "), server->localAddress());
  std::fflush(stdout);
  server->closeFuture().sync();
}
