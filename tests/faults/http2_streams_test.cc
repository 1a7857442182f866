// Seeded schedules of HTTP/2 streams whose handlers read, pause, stop reading or give up, with and without TLS and
// faults in the system calls and allocations. Only the connection is ever closed for them, at any moment from its
// handshake on.
#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/tests/faults/fault_script.h"
#include "netty_cpp/tests/faults/ledger.h"
#include "netty_cpp/tests/handler/ssl/tls_pair.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

// How a stream's handler takes its input.
enum class Habit : uint8_t { kReads, kNeverReads, kPausesForEver, kPausesAWhile, kCount };
enum class Ending : uint8_t { kClientCloses, kServerCloses, kServerDrains, kClientVanishes, kCount };

template <class Choice>
Choice choose(Dice& dice) {
  return static_cast<Choice>(dice.below(static_cast<size_t>(Choice::kCount)));
}

// The script makes allocations fail, so that is no slip of the library's.
Throwable unlessOutOfMemory(const Throwable& cause) {
  for (Throwable each = cause; each; each = each.cause()) {
    if (each.is<std::bad_alloc>()) return {};
  }
  return cause;
}

struct StreamTotals {
  int64_t streams = 0;
  int64_t responses = 0;
  int64_t openAtTheEnd = 0;
  std::set<std::pair<bool, Ending>> endings;
};

class StreamSchedule {
 public:
  StreamSchedule(uint32_t seed, FaultScript& script, StreamTotals& totals)
      : calm(seed % 3 == 0), dice_(seed), tls_(seed / 3 % 2 != 0), script_(script), totals_(totals) {}

  void setUpConnection(Channel& channel, bool isServer);
  // As Ledger::watch().
  void watch(std::string what, const ChannelFuture& future, std::function<void()> then = {});
  // False after the last.
  bool turn();
  void check() const;

  // There are no fatal faults, and the connection lasts until every small answer has come.
  const bool calm;
  Ledger ledger;
  Ref<Channel> listener;

 private:
  class StreamHandler;
  class ConnectionHandler;

  Ref<Http2DataFrame> lastData(int32_t size) {
    return script_.spare([size] { return make<Http2DataFrame>(Unpooled::copiedBuffer(std::string(size, 'x')), true); });
  }
  void openStream();
  void end();

  Dice dice_;
  const bool tls_;
  FaultScript& script_;
  StreamTotals& totals_;
  const LogCapture logs_;
  const std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kTimeout;
  Ref<Channel> client_, server_;
  std::vector<ReadPause> briefPauses_;
  std::set<int32_t> owed_;  // The streams whose clients must get a whole response.
  std::set<int32_t> answered_;
  std::set<int32_t> gotWhole_;
  int32_t unopened_ = 1 + dice_.below(12);
  int32_t turnsLeft_ = dice_.among({1, 3, 6, 12, 40});
  int32_t pingsOwed_ = -1;
  bool ended_ = false;
};

class StreamSchedule::StreamHandler final : public ChannelInboundHandlerAdapter {
 public:
  StreamHandler(StreamSchedule& schedule, bool isServer) : schedule_(schedule), isServer_(isServer) {}

  void channelActive(Context& ctx) override {
    if (!isServer_) takeUpHabit(ctx);
  }
  void channelRead(Context& ctx, Message msg) override {
    const auto* head = msg.as<Http2HeadersFrame>();
    if (isServer_ && head != nullptr) {
      takeUpHabit(ctx);
      return answer(ctx, head->headers().path() == "/small");
    }
    const auto* data = msg.as<Http2DataFrame>();
    if (!isServer_ && data != nullptr && data->isEndStream()) schedule_.gotWhole_.insert(data->stream()->id());
  }
  void exceptionCaught(Context&, const Throwable& cause) override { Ledger::inspect(unlessOutOfMemory(cause)); }

 private:
  void takeUpHabit(Context& ctx) {
    const auto habit = choose<Habit>(schedule_.dice_);
    if (habit == Habit::kNeverReads) ctx.channel().config().setAutoRead(false);
    if (habit == Habit::kPausesForEver) pause_ = ctx.pauseReading();
    if (habit == Habit::kPausesAWhile) schedule_.briefPauses_.push_back(ctx.pauseReading());
  }

  // A large answer does not fit the window of a client that is not reading.
  void answer(Context& ctx, bool isSmall) {
    ctx.write(make<Http2HeadersFrame>(Http2Headers().status("401")));
    const int32_t size = isSmall ? 10 : 100'000;
    const ChannelFuture sent = ctx.writeAndFlush(schedule_.lastData(size));
    const int32_t id = ctx.channel().as<Http2StreamChannel>()->stream().id();
    schedule_.watch("answer", sent, [&schedule = schedule_, id] { schedule.answered_.insert(id); });
  }

  StreamSchedule& schedule_;
  const bool isServer_;
  ReadPause pause_;
  const Ref<ReferenceCounted> token_ = schedule_.ledger.token();
};

class StreamSchedule::ConnectionHandler final : public ChannelInboundHandlerAdapter {
 public:
  explicit ConnectionHandler(StreamSchedule& schedule) : schedule_(schedule) {}

  void channelRead(Context&, Message msg) override {
    if (const auto* ping = msg.as<Http2PingFrame>(); ping != nullptr && ping->ack()) --schedule_.pingsOwed_;
  }
  void exceptionCaught(Context& ctx, const Throwable& cause) override {
    EXPECT_TRUE(!schedule_.calm || schedule_.ended_) << cause;
    Ledger::inspect(unlessOutOfMemory(cause));
    ctx.close();
  }

 private:
  StreamSchedule& schedule_;
};

void StreamSchedule::watch(std::string what, const ChannelFuture& future, std::function<void()> then) {
  const Promise<void> ended = future.channel().eventLoop().newPromise<void>();
  ledger.watch(std::move(what), ended, std::move(then));
  future.addListener([ended](const ChannelFuture& done) {
    Ledger::inspect(unlessOutOfMemory(done.cause()));
    ended.setSuccess();
  });
}

void StreamSchedule::setUpConnection(Channel& channel, bool isServer) {
  static const Ref<SslContext> clientTls = clientBuilder().build(), serverTls = serverBuilder().build();
  ledger.adopt(channel);
  if (!ended_) (isServer ? server_ : client_) = channel;
  if (dice_.oneIn(2)) channel.config().setWriteBufferWaterMark(WriteBufferWaterMark(100, 200));
  if (tls_) channel.pipeline().addLast(handlerOf(isServer ? serverTls : clientTls));
  const auto acceptStream = [this](Channel& stream) {
    ledger.adopt(stream);
    stream.pipeline().addLast(make<StreamHandler>(*this, true));
  };
  channel.pipeline().addLast(
      (isServer ? Http2FrameCodecBuilder::forServer() : Http2FrameCodecBuilder::forClient()).build(),
      make<Http2MultiplexHandler>(acceptStream), make<ConnectionHandler>(*this));
}

void StreamSchedule::openStream() {
  const Future<Ref<Http2StreamChannel>> opened = Http2StreamChannelBootstrap(client_)
                                                     .handler([this](Channel& stream) {
                                                       ledger.adopt(stream);
                                                       stream.pipeline().addLast(make<StreamHandler>(*this, false));
                                                     })
                                                     .open();
  Ledger::inspect(unlessOutOfMemory(opened.cause()));
  if (!opened.isSuccess()) return;
  ++totals_.streams;
  const Ref<Http2StreamChannel> stream = opened.get();
  const bool isSmall = dice_.oneIn(2);
  Http2Headers headers =
      Http2Headers().method("POST").scheme("https").authority("h").path(isSmall ? "/small" : "/large");
  stream->write(make<Http2HeadersFrame>(std::move(headers)));
  const int32_t size = dice_.among({1, 1000, 100'000});
  watch("upload", stream->writeAndFlush(lastData(size)));
  if (dice_.oneIn(4)) {
    const Http2Error error = dice_.oneIn(4) ? Http2Error::kCancel : Http2Error::kNoError;
    watch("reset", stream->writeAndFlush(make<Http2ResetFrame>(error)));
  } else if (calm && isSmall) {
    owed_.insert(stream->stream().id());
  }
}

void StreamSchedule::end() {
  ended_ = true;
  totals_.openAtTheEnd += std::ranges::count_if(ledger.openChannels(),
                                                [](const Ref<Channel>& open) { return open.is<Http2StreamChannel>(); });
  const auto ending = choose<Ending>(dice_);
  totals_.endings.emplace(tls_, ending);
  watch("stop listening", listener->close());
  listener.reset();
  const Ref<Channel> client = std::move(client_), server = std::move(server_);
  if (server && ending == Ending::kServerDrains) server->drain();
  if (server && ending == Ending::kServerCloses) {
    watch("server's close", server->close());
  } else if (client && ending == Ending::kClientVanishes) {
    client->unsafe().closeForcibly(client->voidPromise());
  } else if (client) {
    watch("client's close", client->close());
  }
}

bool StreamSchedule::turn() {
  if (std::chrono::steady_clock::now() > deadline_) return false;
  if (dice_.oneIn(4)) briefPauses_.clear();
  if (ended_) return !ledger.audit().empty();
  if (!listener) return true;
  if (client_ && client_->isActive() && unopened_ > 0) {
    --unopened_;
    openStream();
  }
  if (!calm) {
    if (--turnsLeft_ <= 0) end();
  } else if (pingsOwed_ == 0) {
    end();
  } else if (pingsOwed_ < 0 && unopened_ == 0 && std::ranges::includes(answered_, owed_)) {
    // The answer to this follows the responses that have been sent, so they have come by then.
    pingsOwed_ = 1;
    watch("ping", client_->writeAndFlush(make<Http2PingFrame>(1)));
  }
  return true;
}

void StreamSchedule::check() const {
  totals_.responses += std::ssize(gotWhole_);
  EXPECT_TRUE(ended_);
  EXPECT_EQ(ledger.audit(), "");
  EXPECT_THAT(gotWhole_, testing::IsSupersetOf(owed_));
  EXPECT_EQ(logs_.count("A task threw"), 0);
}

class Http2StreamFaultsTest : public ContractTest {
 protected:
  void start(StreamSchedule& schedule, uint32_t seed) {
    script_.start(seed,
                  schedule.calm || seed % 3 == 1 ? FaultScript::Severity::kPassing : FaultScript::Severity::kFatal);
    const Bootstrap dialer = client([&schedule](Channel& ch) { schedule.setUpConnection(ch, false); });
    const ChannelFuture bound =
        server([&schedule](Channel& ch) { schedule.setUpConnection(ch, true); }).bind(transport.freeAddress());
    schedule.watch("bind", bound, [&schedule, bound, dialer] {
      schedule.listener = bound.channel();
      if (bound.isSuccess()) schedule.watch("connect", dialer.connect(bound.channel().localAddress()));
    });
  }

  FaultScript script_;
};

TEST_P(Http2StreamFaultsTest, NoChannelBufferOrDescriptorIsLeft) {
  StreamTotals totals;
  EventLoop& loop = group->next();
  loop.submit([] {}).sync();
  const int64_t descriptors = openDescriptors();
  forEachSeed(120, [&](uint32_t seed) {
    std::optional<StreamSchedule> schedule;
    takeTurns(loop, [&] {
      if (!schedule) start(schedule.emplace(seed, script_, totals), seed);
      if (schedule->turn()) return true;
      schedule->check();
      return false;
    });
    EXPECT_EQ(openDescriptors(), descriptors);
    if (HasFailure()) group.reset();  // While what its handlers use still exists.
  });
  group.reset();
  std::cout << "streams: " << totals.streams << ", whole responses: " << totals.responses
            << ", stream channels open when their connection was ended: " << totals.openAtTheEnd << '\n';
  if (HasFailure()) return;
  EXPECT_GT(totals.responses, 0);
  EXPECT_GT(totals.openAtTheEnd, 0);
  EXPECT_EQ(totals.endings.size(), 2 * static_cast<size_t>(Ending::kCount)) << "too few schedules";
}

INSTANTIATE_TEST_SUITE_P(Faults, Http2StreamFaultsTest, testing::ValuesIn(Transport::all(Transport::Reach::kAll)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
