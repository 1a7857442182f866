// Speaks enough of Redis's protocol for PING, GET, SET, DEL and INCR. Try it with `redis-cli -p 8007`.
#include <deque>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/redis/store.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/netty.h"

using namespace netty;
using namespace resp;

namespace {

constexpr int32_t kMaxInlineBytes = 65'535;    // Without the line's end.
constexpr int32_t kMaxArguments = 10'000;      // With the command's name.
constexpr int32_t kMaxCommandBytes = 8 << 20;  // All of a command's arguments together.

class RedisHandler : public SimpleChannelInboundHandler<RedisMessage> {
 public:
  explicit RedisHandler(Store& store) : store_(store) {}

  void channelRead0(ChannelHandlerContext& ctx, RedisMessage& msg) override {
    if (ending_) return;
    Command command = wordsOf(msg);
    if (command.empty()) return;  // Redis skips these too.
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
    if (cause.is<DecoderException>()) {
      if (std::exchange(ending_, true)) return;
      protocolError_ =
          errorReply(fmt::format("ERR Protocol error: {}", (cause.cause() ? cause.cause() : cause).what()));
      answer(ctx);
    } else if (!cause.is<PrematureChannelClosureException>()) {
      if (!cause.is<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
      ctx.close();
    }
  }

 private:
  // A command is an array of bulk strings, or a line of words in which quotes mean nothing.
  static Command wordsOf(const RedisMessage& msg) {
    Command words;
    if (const auto* line = msg.as<InlineCommandRedisMessage>()) {
      words = absl::StrSplit(line->content(), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
      if (std::ssize(words) > kMaxArguments) throw TooLongFrameException("too many arguments");
      return words;
    }
    const auto* array = msg.as<ArrayRedisMessage>();
    if (array == nullptr) throw CorruptedFrameException("expected an array or an inline command");
    for (const Ref<RedisMessage>& child : array->children()) {
      const auto* word = child.as<FullBulkStringRedisMessage>();
      if (word == nullptr || word->isNull()) throw CorruptedFrameException("expected a bulk string");
      words.emplace_back(word->content().readableView());  // Not toString(), which would mend it into UTF-8.
    }
    return words;
  }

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
    if (protocolError_) ctx.writeAndFlush(std::exchange(protocolError_, nullptr)).addListener(kCloseGracefully);
    if (std::exchange(closeWanted_, false)) {
      ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
    }
  }

  Store& store_;
  std::deque<Command> waiting_;
  bool ending_ = false;  // No more commands are taken.
  // What is left to do after the waiting commands.
  Reply protocolError_;
  bool closeWanted_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers Redis's PING, GET, SET, DEL and INCR.", [] {
    Store store;
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([&store](SocketChannel& ch) {
      ch.pipeline().addLast(make<RedisDecoder>(kMaxInlineBytes, /*decodeInlineCommands=*/true),
                            make<RedisBulkStringAggregator>(kMaxCommandBytes),
                            make<RedisArrayAggregator>(kMaxArguments, /*maxDepth=*/1, kMaxCommandBytes),
                            make<RedisEncoder>(), make<RedisHandler>(store));
    });
    return transport.serve(b);
  });
}
