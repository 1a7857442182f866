// When mischief happens. What it is, is in mischief_actions.cc.
#include "netty_cpp/tests/faults/mischief.h"

#include <array>

#include "gtest/gtest.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty::test {
namespace {

constexpr std::array kCallbacks = std::to_array<std::string_view>({"handlerAdded",
                                                                   "handlerRemoved",
                                                                   "channelRegistered",
                                                                   "channelUnregistered",
                                                                   "channelActive",
                                                                   "channelInactive",
                                                                   "channelRead",
                                                                   "channelReadComplete",
                                                                   "userEventTriggered",
                                                                   "channelWritabilityChanged",
                                                                   "exceptionCaught",
                                                                   "bind",
                                                                   "connect",
                                                                   "disconnect",
                                                                   "close",
                                                                   "deregister",
                                                                   "read",
                                                                   "write",
                                                                   "flush",
                                                                   "listener"});

struct Finally {
  std::function<void()> action;
  ~Finally() { action(); }
};

}  // namespace

// It passes everything on, before or after its mischief, and holds no reference of its own while it does.
class Mischief::Unruly final : public ChannelDuplexHandler {
 public:
  explicit Unruly(Mischief& mischief) : mischief_(mischief) {}
  ~Unruly() override { EXPECT_FALSE(added_) << "a handler was destroyed without handlerRemoved"; }

  void handlerAdded(Context& ctx) override {
    EXPECT_FALSE(std::exchange(added_, true));
    on("handlerAdded", ctx, [] {});
  }
  void handlerRemoved(Context& ctx) override {
    const Finally note{[this] { added_ = false; }};
    on("handlerRemoved", ctx, [] {});
  }
  void channelRegistered(Context& ctx) override {
    on("channelRegistered", ctx, [&] { ctx.fireChannelRegistered(); });
  }
  void channelUnregistered(Context& ctx) override {
    on("channelUnregistered", ctx, [&] { ctx.fireChannelUnregistered(); });
  }
  void channelActive(Context& ctx) override {
    on("channelActive", ctx, [&] { ctx.fireChannelActive(); });
  }
  void channelInactive(Context& ctx) override {
    on("channelInactive", ctx, [&] { ctx.fireChannelInactive(); });
  }
  void channelRead(Context& ctx, Message msg) override {
    on("channelRead", ctx, [&] { ctx.fireChannelRead(std::move(msg)); });
  }
  void channelReadComplete(Context& ctx) override {
    on("channelReadComplete", ctx, [&] { ctx.fireChannelReadComplete(); });
  }
  void userEventTriggered(Context& ctx, Message event) override {
    on("userEventTriggered", ctx, [&] { ctx.fireUserEventTriggered(std::move(event)); });
  }
  void channelWritabilityChanged(Context& ctx) override {
    on("channelWritabilityChanged", ctx, [&] { ctx.fireChannelWritabilityChanged(); });
  }
  void exceptionCaught(Context& ctx, const Throwable& cause) override {
    Ledger::inspect(cause);
    on("exceptionCaught", ctx, [&] { ctx.fireExceptionCaught(cause); });
  }
  void bind(Context& ctx, const SocketAddress& local, const ChannelPromise& promise) override {
    on("bind", ctx, [&] { ctx.bind(local, promise); });
  }
  void connect(Context& ctx, const SocketAddress& remote, const SocketAddress& local,
               const ChannelPromise& promise) override {
    on("connect", ctx, [&] { ctx.connect(remote, local, promise); });
  }
  void disconnect(Context& ctx, const ChannelPromise& promise) override {
    on("disconnect", ctx, [&] { ctx.disconnect(promise); });
  }
  void close(Context& ctx, const ChannelPromise& promise) override {
    on("close", ctx, [&] { ctx.close(promise); });
  }
  void deregister(Context& ctx, const ChannelPromise& promise) override {
    on("deregister", ctx, [&] { ctx.deregister(promise); });
  }
  void read(Context& ctx) override {
    on("read", ctx, [&] { ctx.read(); });
  }
  void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
    const Finally note{[this] { leftInWrite_ = !added_; }};
    try {
      on("write", ctx, [&] { ctx.write(std::move(msg), promise); });
    } catch (...) {
      ++thrownWrites_;
      throw;
    }
  }
  void flush(Context& ctx) override {
    // As in Netty, the flush of a writeAndFlush() still comes to a handler that the write removed, or whoever was told
    // that the write threw.
    if (std::exchange(leftInWrite_, false) || (!added_ && thrownWrites_-- > 0)) return static_cast<void>(ctx.flush());
    on("flush", ctx, [&] { ctx.flush(); });
  }

 private:
  void on(std::string_view callback, Context& ctx, const std::function<void()>& passOn) {
    EXPECT_TRUE(added_) << callback << " came before handlerAdded or after handlerRemoved";
    mischief_.ledger_.noteActivity();
    // Whoever holds a message while it causes the next has reordered them itself.
    const bool holdsMessage = callback == "channelRead" || callback == "write";
    if (!(mischief_.harmless_ && holdsMessage) && mischief_.isDue(callback)) mischief_.act(callback, ctx);
    passOn();
    if (mischief_.isDue(callback)) mischief_.act(callback, ctx);
    // This handler, its context and its channel are still there, or the sanitizer says so.
    EXPECT_TRUE(token_ && &ctx.channel().pipeline() == &ctx.pipeline());
  }

  Mischief& mischief_;
  const Ref<ReferenceCounted> token_ = mischief_.ledger_.token();
  bool added_ = false;
  bool leftInWrite_ = false;
  int thrownWrites_ = 0;
};

Mischief::Mischief(bool harmless, Dice& dice, Ledger& ledger, Coverage& coverage, std::function<void(bool flush)> send)
    : harmless_(harmless),
      dice_(dice),
      ledger_(ledger),
      coverage_(coverage),
      send_(std::move(send)),
      favourite_(kCallbacks[dice.below(kCallbacks.size())]) {}

Ref<ChannelHandler> Mischief::newHandler() { return make<Unruly>(*this); }

void Mischief::fillGap(ChannelPipeline& pipeline) {
  if (dice_.oneIn(2)) pipeline.addLast("unruly" + std::to_string(dice_.below(INT32_MAX)), newHandler());
}

void Mischief::watch(std::string what, const ChannelFuture& future) {
  if (mayHold_) latest_ = future;
  ledger_.watch(std::move(what), future, [this, &channel = future.channel()] {
    if (isDue("listener")) actOn("listener", channel);
  });
}

bool Mischief::isDue(std::string_view callback) {
  const bool isDue = callback == favourite_ ? dice_.oneIn(3) : --callbacksToSpare_ < 0 && dice_.oneIn(rarity_);
  return isDue && --actionsLeft_ >= 0;
}

void Mischief::letGo() {
  mayHold_ = false;
  latest_ = {};
  heldContexts_.clear();
  heldHandlers_.clear();
}

}  // namespace netty::test
