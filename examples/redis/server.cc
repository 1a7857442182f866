// Speaks enough of Redis's protocol for PING, GET, SET, DEL and INCR. Try it with `redis-cli -p 8007`.
#include <deque>
#include <optional>
#include <utility>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/redis/resp_codec.h"
#include "netty_cpp/examples/redis/store.h"
#include "netty_cpp/netty.h"

using namespace netty;
using namespace resp;

namespace {

class RedisHandler : public SimpleChannelInboundHandler<Command> {
 public:
  explicit RedisHandler(Store& store) : store_(store) {}

  void channelRead0(ChannelHandlerContext& ctx, Command& command) override {
    if (ending_) return;
    waiting_.push_back(std::move(command));
    answer(ctx);
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
    if (!ctx.channel().isWritable()) return;
    answer(ctx);
    ctx.flush();
  }

  // A peer that has finished sending, or whose server is stopping, still gets all of its answers.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<ChannelInputShutdownEvent>() || event.is<ChannelDrainEvent>()) {
      ending_ = closeWanted_ = true;
      answer(ctx);
    }
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (const auto* corrupted = cause.as<CorruptedFrameException>()) {
      if (std::exchange(ending_, true)) return;
      protocolError_ = Reply{Reply::kError, fmt::format("ERR Protocol error: {}", corrupted->what())};
      answer(ctx);
    } else {
      if (!cause.is<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
      ctx.close();
    }
  }

 private:
  // Backpressure. To stop reading is not enough: one read may hold thousands of GETs of a large value. So commands wait
  // here while the channel is unwritable, and the end of the connection waits behind them.
  void answer(ChannelHandlerContext& ctx) {
    while (!waiting_.empty() && ctx.channel().isWritable()) {
      Command command = std::move(waiting_.front());
      waiting_.pop_front();  // First, since a write may call this handler again.
      ctx.write(store_.execute(std::move(command)));
    }
    ctx.channel().config().setAutoRead(ctx.channel().isWritable());
    if (!waiting_.empty()) return;
    // Gracefully, because the peer may still be sending.
    if (protocolError_) ctx.writeAndFlush(*std::exchange(protocolError_, std::nullopt)).addListener(kCloseGracefully);
    if (std::exchange(closeWanted_, false)) {
      ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    }
  }

  Store& store_;
  std::deque<Command> waiting_;
  bool ending_ = false;  // No more commands are taken.
  // What is left to do after the waiting commands.
  std::optional<Reply> protocolError_;
  bool closeWanted_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers Redis's PING, GET, SET, DEL and INCR.", [] {
    Store store;
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([&store](SocketChannel& ch) {
      ch.pipeline().addLast(make<CommandDecoder>(), make<ReplyEncoder>(), make<RedisHandler>(store));
    });
    return transport.serve(b);
  });
}
