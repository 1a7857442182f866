// A TCP proxy: each connection gets one of its own to --target=HOST:PORT.
#include <string>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, target, "", "Where to forward connections to, as HOST:PORT");

using namespace netty;

namespace {

// Passes what one channel reads to the other. Both are on one loop, so there is no locking and no queue between them.
class Relay : public ChannelInboundHandlerAdapter {
 public:
  explicit Relay(SocketChannel& other) : other_(other) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override { other_->write(std::move(msg)); }

  void channelReadComplete(ChannelHandlerContext& ctx) override { other_->flush(); }

  // Backpressure: the other side is read only as fast as this one takes it.
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    other_->config().setAutoRead(ctx.channel().isWritable());
  }

  // The end of this direction follows its last byte. The second direction to end closes both channels.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!event.is<ChannelInputShutdownEvent>()) return;
    other_->writeAndFlush(Unpooled::emptyBuffer()).addListener(ctx.pin([this, &ctx](const ChannelFuture&) {
      other_->shutdownOutput();
      if (ctx.channel().cast<SocketChannel>().isOutputShutdown()) ctx.close();
    }));
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    if (other_->isActive()) {
      other_->writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    } else {
      other_->close();
    }
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  const Ref<SocketChannel> other_;
};

// `inbound` is not read until the target has answered.
void connectToTarget(SocketChannel& inbound, const Bootstrap& client) {
  Bootstrap b = client.clone(inbound.eventLoop());
  b.handler([inbound = Ref(inbound)](SocketChannel& outbound) {
    inbound->pipeline().addLast(make<Relay>(outbound));
    outbound.pipeline().addLast(make<Relay>(*inbound));
  });
  b.connect().addListener([inbound = Ref(inbound)](const ChannelFuture& connected) {
    if (connected.isSuccess()) {
      inbound->config().setAutoRead(true);
    } else {
      fmt::print(stderr, "{}: {}\n", *inbound, connected.cause());
      inbound->close();
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Forwards TCP connections to --target=HOST:PORT.", [] {
    if (absl::GetFlag(FLAGS_target).empty()) throw IllegalArgumentException("--target=HOST:PORT is required");
    example::Transport transport;
    Bootstrap client = transport.client();
    client.option(ChannelOption::kAllowHalfClosure, true)
        .remoteAddress(InetSocketAddress::parse(absl::GetFlag(FLAGS_target)));

    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true)
        .childOption(ChannelOption::kAutoRead, false)
        .childHandler([client](SocketChannel& ch) { connectToTarget(ch, client); });
    return transport.serve(b);
  });
}
