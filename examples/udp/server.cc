// Sends each datagram back to its sender. Try it with `nc -u 127.0.0.1 8007`.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class EchoHandler : public SimpleChannelInboundHandler<DatagramPacket> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, DatagramPacket& packet) override {
    ctx.write(make<DatagramPacket>(std::move(packet.content()), packet.sender()));
  }

  // One system call for the whole batch.
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  // While we cannot send, the system's queue fills, and then it drops what comes.
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }

  // The one channel serves everybody, so it stays open.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}\n", cause);
  }
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Sends each datagram back to its sender.", [] {
    example::Transport transport;
    return transport.serve(transport.datagram().handler(make<EchoHandler>()));
  });
}
