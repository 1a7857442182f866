#include "netty_cpp/tests/faults/ledger.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "netty_cpp/netty.h"

namespace netty::test {
namespace {

using Context = ChannelHandlerContext;

constexpr std::string_view kWitnessName = "witness";

int64_t liveBuffers() { return ByteBufAllocator::defaultAllocator().metric().liveBuffers; }

// The letters are: + added, ( registered, A active, I inactive, ) unregistered, - removed.
bool isBalanced(std::string_view life) {
  if (!life.starts_with('+') || !life.ends_with('-')) return false;
  bool registered = false, active = false, inactive = false;
  for (const char event : life.substr(1, life.size() - 2)) {
    if (event == '(' || event == ')') {
      if (std::exchange(registered, event == '(') == (event == '(')) return false;
    } else if (inactive || (event == 'A' && active) || event == '+' || event == '-') {
      return false;
    } else {
      (event == 'A' ? active : inactive) = true;
    }
  }
  return !registered && (inactive || !active);
}

struct Token final : ReferenceCounted {};

void nextTurn(EventLoop& loop, const std::function<bool()>& turn, const Promise<void>& ended) {
  try {
    if (turn()) {
      loop.schedule([&loop, &turn, ended] { nextTurn(loop, turn, ended); }, std::chrono::nanoseconds(1));
    } else {
      ended.setSuccess();
    }
  } catch (...) {
    ended.setFailure(Throwable::current());
  }
}

}  // namespace

class Ledger::Witness final : public ChannelInboundHandlerAdapter {
 public:
  explicit Witness(Ledger& ledger) : ledger_(ledger) {}

  void handlerAdded(Context&) override {
    life_ = &ledger_.lives_.emplace_back();
    note('+');
  }
  void channelRegistered(Context& ctx) override { note('('), ctx.fireChannelRegistered(); }
  void channelActive(Context& ctx) override { note('A'), ctx.fireChannelActive(); }
  void channelInactive(Context& ctx) override { note('I'), ctx.fireChannelInactive(); }
  void channelUnregistered(Context& ctx) override { note(')'), ctx.fireChannelUnregistered(); }
  void handlerRemoved(Context&) override { note('-'); }
  void channelRead(Context& ctx, Message msg) override {
    EXPECT_EQ(life_->find('I'), std::string::npos) << "a read after channelInactive";
    ledger_.noteActivity();
    ctx.fireChannelRead(std::move(msg));
  }

 private:
  void note(char event) {
    *life_ += event;
    ledger_.noteActivity();
  }

  Ledger& ledger_;
  const Ref<ReferenceCounted> token_ = ledger_.token();
  std::string* life_ = nullptr;
};

Ledger::Ledger()
    : buffersBefore_(liveBuffers()),
      token_(make<Token>()),
      // Never so small that a datagram would not fit.
      channelToken_(make<AdaptiveRecvByteBufAllocator>(2048, 2048, 65'536)) {}

void Ledger::adopt(Channel& channel) {
  channel.config().setRecvByteBufAllocator(channelToken_);
  channel.pipeline().addFirst(kWitnessName, make<Witness>(*this));
  open_.emplace_back(channel);
  watch("closeFuture", channel.closeFuture(), [this, &channel] { std::erase(open_, Ref(channel)); });
}

bool Ledger::isWitness(const Context& ctx) { return ctx.name() == kWitnessName; }

void Ledger::watch(std::string what, const Future<void>& future, std::function<void()> then) {
  Watched& watched = watched_.emplace_back(Watched{std::move(what)});
  future.addListener([this, &watched, token = token_, then = std::move(then)](const Future<void>& done) {
    ++watched.completions;
    noteActivity();
    inspect(done.cause());
    if (then) then();
  });
}

void Ledger::inspect(const Throwable& cause) {
  for (Throwable each = cause; each; each = each.cause()) {
    if (!each.is<Exception>() || each.is<NullPointerException>() || each.is<IllegalReferenceCountException>() ||
        each.is<IndexOutOfBoundsException>() || each.is<ClassCastException>()) {
      ADD_FAILURE() << "the library slipped: " << cause;
    }
  }
}

std::string Ledger::audit() const {
  std::string amiss;
  for (const std::string& life : lives_) {
    if (!isBalanced(life)) amiss += "a channel's life is " + life + "\n";
  }
  for (const auto& [what, completions] : watched_) {
    if (completions != 1) amiss += fmt::format("the future of {} completed {} times\n", what, completions);
  }
  if (const int32_t count = channelToken_->refCnt() - 1) amiss += fmt::format("{} channels live on\n", count);
  if (const int32_t count = token_->refCnt() - 1) amiss += fmt::format("{} handlers or listeners live on\n", count);
  if (const int64_t count = liveBuffers() - buffersBefore_) amiss += fmt::format("{} buffers live on\n", count);
  return amiss;
}

void takeTurns(EventLoop& loop, const std::function<bool()>& turn) {
  const Promise<void> ended = loop.newPromise<void>();
  loop.execute([&loop, &turn, ended] { nextTurn(loop, turn, ended); });
  ended.sync();
}

}  // namespace netty::test
