// Sends back whatever it receives. Try it with `nc 127.0.0.1 8007`.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class EchoHandler : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override { ctx.write(std::move(msg)); }

  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  // Backpressure: a peer that does not read is not read from.
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }

  // A peer that has finished sending, or whose server is stopping, still gets all of its answer.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>() || event.is<ChannelDrainEvent>()) {
      ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    }
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Sends back whatever it receives.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([](SocketChannel& ch) {
      ch.pipeline().addLast(make<EchoHandler>());
    });
    return transport.serve(b);
  });
}
