// Echoes frames of up to 1 MiB, each of which follows its length as 4 big-endian bytes.
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class FrameHandler : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& frame) override { ctx.write(std::move(frame)); }

  // One system call for all the frames of a read.
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>() || event.is<ChannelDrainEvent>()) closeAfterReplies(ctx);
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.flush().close();
  }

 private:
  // From the first handler, so that the prepender does not turn the empty buffer into a frame.
  static void closeAfterReplies(ChannelHandlerContext& ctx) {
    ctx.pipeline().firstContext()->writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
  }
};

constexpr int32_t kPrefix = 4;
constexpr int32_t kMaxFrame = 1024 * 1024;

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Echoes frames of up to 1 MiB, each after a 4-byte length.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([](SocketChannel& ch) {
      ch.pipeline().addLast(make<LengthFieldBasedFrameDecoder>(kPrefix + kMaxFrame, 0, kPrefix, 0, kPrefix),
                            make<LengthFieldPrepender>(kPrefix), make<FrameHandler>());
    });
    return transport.serve(b);
  });
}
