// The library beside Abseil's types. What needs a newer Abseil than Debian 12's is in tests/consumer.
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "netty_cpp/buffer/cords.h"
#include "netty_cpp/concurrent/future_status.h"
#include "netty_cpp/handler/codec/http/cookie.h"
#include "netty_cpp/handler/codec/http/http_exceptions.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_method.h"
#include "netty_cpp/handler/codec/http/http_response_status.h"
#include "netty_cpp/handler/codec/http/http_scheme.h"
#include "netty_cpp/handler/codec/http/http_version.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_payloads.h"
#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension_data.h"
#include "netty_cpp/handler/timeout/idle_state_event.h"
#include "netty_cpp/handler/timeout/read_timeout_handler.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

using testing::ElementsAreArray;

std::vector<const void*> chunksOf(const absl::Cord& cord) {
  std::vector<const void*> starts;
  for (const absl::string_view chunk : cord.Chunks()) starts.push_back(chunk.data());
  return starts;
}

std::vector<const void*> spansOf(const AnyByteBuf auto& buffer) {
  std::vector<const void*> starts;
  buffer.forEachSpan([&](std::span<const std::byte> span) { starts.push_back(span.data()); });
  return starts;
}

// `live` counts the chunks that have not been released.
absl::Cord cordOfChunks(int32_t count, std::atomic<int32_t>& live) {
  std::mt19937 random(7);
  absl::Cord cord;
  for (int32_t i = 0; i < count; ++i) {
    auto text = std::make_unique<std::string>(600 + random() % 3000, static_cast<char>('a' + i % 26));
    const absl::string_view view(*text);
    ++live;
    cord.Append(absl::MakeCordFromExternal(view, [text = std::move(text), &live] { --live; }));
  }
  return cord;
}

TEST(CordTest, ACordSharesTheReadableBytesAndKeepsThem) {
  PooledByteBufAllocator alloc;
  ByteBuf buffer = alloc.buffer().writeBytes("skipped, kept").skipBytes(9);
  const std::vector<const void*> spans = spansOf(buffer);
  absl::Cord cord = toCord(std::move(buffer));
  EXPECT_EQ(cord, "kept");
  EXPECT_THAT(chunksOf(cord), ElementsAreArray(spans));
  EXPECT_EQ(alloc.metric().liveBuffers, 1);
  cord.Clear();
  EXPECT_EQ(alloc.metric().liveBuffers, 0);
}

TEST(CordTest, ACompositeGivesAChunkForEachComponent) {
  const std::string first(700, 'a'), second(900, 'b');
  CompositeByteBuf buffer = Unpooled::wrappedBuffer(bytes(first), bytes(second));
  buffer.skipBytes(100);
  const std::vector<const void*> spans = spansOf(buffer);
  const absl::Cord cord = toCord(std::move(buffer));
  EXPECT_EQ(cord, first.substr(100) + second);
  EXPECT_THAT(chunksOf(cord), ElementsAreArray(spans));
}

TEST(CordTest, ABufferSharesEveryChunkAndOutlivesTheCord) {
  std::atomic<int32_t> live = 0;
  absl::Cord cord = cordOfChunks(100, live);
  const std::string text(cord);
  const std::vector<const void*> chunks = chunksOf(cord);
  CompositeByteBuf buffer = toByteBuf(cord);
  cord.Clear();
  EXPECT_EQ(buffer.toString(CharsetUtil::kUtf8), text);
  EXPECT_THAT(spansOf(buffer), ElementsAreArray(chunks));

  buffer.addComponent(true, 0, bytes("head"));
  EXPECT_EQ(buffer.numComponents(), 101);
  EXPECT_EQ(live, 100);
  buffer.release();
  EXPECT_EQ(live, 0);
}

TEST(CordTest, NothingChangesACordThroughItsBuffer) {
  const std::string text(1000, 'a');
  const absl::Cord cord(text);
  CompositeByteBuf buffer = toByteBuf(cord);
  EXPECT_THROW(buffer.setByte(0, 'b'), ReadOnlyBufferException);
  EXPECT_THROW(buffer.setZero(0, 8), ReadOnlyBufferException);
  EXPECT_THROW(buffer.component(0).setByte(0, 'b'), ReadOnlyBufferException);
  EXPECT_THROW(buffer.duplicate().clear().writeByte('b'), ReadOnlyBufferException);
  buffer.join().setByte(0, 'b');
  buffer.slice().skipBytes(10).discardReadBytes().setByte(0, 'b');
  buffer.writeByte('c');
  EXPECT_EQ(buffer.toString(CharsetUtil::kUtf8), text + 'c');
  EXPECT_EQ(cord, text);
}

TEST(CordTest, EmptyAndInlineCordsConvert) {
  EXPECT_EQ(toByteBuf(absl::Cord()).readableBytes(), 0);
  EXPECT_EQ(toCord(toByteBuf(absl::Cord("short"))), "short");
  EXPECT_TRUE(toCord(Unpooled::emptyBuffer()).empty());
  EXPECT_THROW(toCord(ByteBuf()), IllegalReferenceCountException);
}

TEST(CordTest, ACordThatNoBufferCanHoldIsRefused) {
  const std::string mebibyte(1 << 20, 'a');
  absl::Cord cord(mebibyte);
  for (int32_t i = 0; i < 11; ++i) cord.Append(absl::Cord(cord));
  EXPECT_THROW(toByteBuf(cord), IllegalArgumentException);
}

class AbseilLoopTest : public LoopTest {};

TEST_F(AbseilLoopTest, ACordIsSentWhole) {
  connectPeer([](Channel&) {});
  std::atomic<int32_t> live = 0;
  absl::Cord cord = cordOfChunks(40, live);
  const std::string text(cord);
  const ChannelFuture sent = channel->writeAndFlush(toByteBuf(std::move(cord)));
  EXPECT_EQ(peer.receive(text.size()), text);
  EXPECT_TRUE(toStatus(sent).ok());
  settle();
  EXPECT_EQ(live, 0);
}

// It has more pieces than one send takes, and begins and ends inside a component.
TEST_F(AbseilLoopTest, APartOfVeryManyComponentsIsSentWhole) {
  connectPeer([](Channel&) {});
  std::atomic<int32_t> live = 0;
  const absl::Cord cord = cordOfChunks(3000, live);
  CompositeByteBuf buffer = toByteBuf(cord);
  buffer.addComponent(1, Unpooled::emptyBuffer());
  const std::string text = std::string(cord).substr(7, cord.size() - 20);
  buffer.setIndex(7, buffer.writerIndex() - 13);
  const ChannelFuture sent = channel->writeAndFlush(std::move(buffer));
  EXPECT_TRUE(peer.receive(text.size()) == text);
  sent.sync();
  settle();
}

TEST(DurationTest, AbseilsConvertsAndSaturates) {
  EXPECT_EQ(Duration(absl::Milliseconds(1.5)), 1500us);
  EXPECT_EQ(Duration(absl::Nanoseconds(1) / 4), 1ns);
  EXPECT_EQ(Duration(absl::InfiniteDuration()), Duration::max());
  EXPECT_EQ(Duration(absl::Hours(INT64_MAX / 4000)), Duration::max());
  EXPECT_EQ(Duration(-absl::InfiniteDuration()), Duration::min());
  EXPECT_EQ(absl::FromChrono(Duration(3s)), absl::Seconds(3));
}

TEST(DurationTest, ACountIsRoundedAwayFromZeroAndSaturates) {
  EXPECT_EQ(int32_t{InMillis<int32_t>(7)}, 7);
  EXPECT_EQ(int32_t{InMillis<int32_t>(2s)}, 2000);
  EXPECT_EQ(int32_t{InMillis<int32_t>(absl::Microseconds(1))}, 1);
  EXPECT_EQ(int32_t{InMillis<int32_t>(absl::ZeroDuration())}, 0);
  EXPECT_EQ(int32_t{InSeconds<int32_t>(-1ms)}, -1);
  EXPECT_EQ(int32_t{InMillis<int32_t>(absl::InfiniteDuration())}, INT32_MAX);
  EXPECT_EQ(int32_t{InMillis<int32_t>(-absl::InfiniteDuration())}, INT32_MIN);
  EXPECT_EQ(int32_t{InMillis<int32_t>(int64_t{1} << 32)}, INT32_MAX);
  EXPECT_EQ(int32_t{InMillis<int32_t>(std::atomic<int>(7))}, 7);
  static_assert(!std::constructible_from<InSeconds<int64_t>, InMillis<int64_t>>);
}

TEST(DurationTest, AHandlerTakesAbseils) {
  EmbeddedChannel channel(make<ReadTimeoutHandler>(absl::Hours(2)));
  channel.advanceTimeBy(absl::Hours(1));
  channel.runScheduledPendingTasks();
  EXPECT_TRUE(channel.isOpen());
  channel.advanceTimeBy(absl::Hours(1));
  channel.runScheduledPendingTasks();
  EXPECT_THROW(channel.checkException(), ReadTimeoutException);
}

TEST_F(AbseilLoopTest, OptionsTakeDurationsInTheirOwnUnits) {
  const Ref<Channel> connected = client([](Channel&) {})
                                     .option(ChannelOption::kConnectTimeoutMillis, absl::Minutes(1))
                                     .option(ChannelOption::kSoLinger, 1500ms)
                                     .connect(listen(echoing()))
                                     .sync()
                                     .channel();
  EXPECT_EQ(connected->getOption(ChannelOption::kConnectTimeoutMillis), 60'000);
  EXPECT_EQ(connected->getOption(ChannelOption::kSoLinger), 2);
  connected->setOption(ChannelOption::kCloseFlushTimeoutMillis, absl::Seconds(3));
  EXPECT_EQ(connected->getOption(ChannelOption::kCloseFlushTimeoutMillis), 3000);
  EXPECT_THROW(connected->config().setConnectTimeoutMillis(absl::Nanoseconds(-1)), IllegalArgumentException);
  connected->close().sync();
}

TEST_F(AbseilLoopTest, AFutureGivesItsValueOrItsFailure) {
  const Future<std::string> text = group->submit([] { return std::string(100, 'a'); });
  EXPECT_EQ(toStatusOr(text).value(), std::string(100, 'a'));
  EXPECT_EQ(toStatusOr(Future<std::string>(text)).value(), std::string(100, 'a'));
  EXPECT_EQ(text.get(), std::string(100, 'a'));
  EXPECT_EQ(*toStatusOr(group->submit([] { return std::make_unique<int>(4); })).value(), 4);

  // The fixture fails this test if the failure is logged as one that nobody looked at.
  const absl::Status failure =
      toStatusOr(group->submit([]() -> int { throw IllegalArgumentException("too large"); })).status();
  EXPECT_EQ(failure.code(), absl::StatusCode::kInvalidArgument);
  EXPECT_THAT(std::string(failure.message()), HasSubstr("too large"));

  const ScheduledFuture timer = group->schedule([] {}, absl::InfiniteDuration());
  EXPECT_FALSE(timer.await(absl::Milliseconds(1)));
  timer.cancel();
  EXPECT_EQ(toStatus(timer).code(), absl::StatusCode::kCancelled);
}

TEST(StatusTest, EachKindOfTimeoutExceedsADeadline) {
  for (const Throwable& cause : std::vector<Throwable>{TimeoutException("a"), ConnectTimeoutException("a"),
                                                       ReadTimeoutException("a"), HttpHeadTimeoutException("a")}) {
    EXPECT_EQ(cause.toStatus().code(), absl::StatusCode::kDeadlineExceeded) << cause;
  }
  EXPECT_EQ(Throwable(ConnectException("a")).toStatus().code(), absl::StatusCode::kUnavailable);
}

TEST_F(AbseilLoopTest, WaitingOnTheFuturesOwnExecutorGivesAStatus) {
  EventLoop& loop = group->next();
  const Promise<int> pending = loop.newPromise<int>();
  EXPECT_EQ(loop.submit([&] { return toStatusOr(pending).status(); }).get().code(),
            absl::StatusCode::kFailedPrecondition);
  pending.setSuccess(1);
}

struct Sink {
  void Append(absl::string_view piece) { text.append(piece.data(), piece.size()); }  // NOLINT: Abseil's name.
  std::string text;
};

template <class T>
std::string stringified(const T& value) {
  Sink sink;
  AbslStringify(sink, value);
  return sink.text;
}

TEST(ValuesTest, AbslStringifyGivesWhatFmtDoes) {
  EXPECT_EQ(stringified(InetSocketAddress("127.0.0.1", 80)), fmt::format("{}", InetSocketAddress("127.0.0.1", 80)));
  EXPECT_EQ(stringified(HttpResponseStatus::kNotFound), "404 Not Found");
  EXPECT_EQ(stringified(WriteBufferWaterMark(1, 2)), "WriteBufferWaterMark(low: 1, high: 2)");
  EXPECT_EQ(stringified(Cookie("a\nb", "secret")), "Cookie(name: a\\nb, domain: , path: )");
  EXPECT_EQ(stringified(Ref<Channel>()), "null");
}

struct Order : ReferenceCounted {
  friend void AbslStringify(Sink& sink, const Order&) { sink.Append("an order"); }  // NOLINT: Abseil's name.
};

TEST(ValuesTest, AUsersOwnAbslStringifyWins) {
  struct RushOrder : Order {};
  EXPECT_EQ(stringified(*make<RushOrder>()), "an order");
}

// The first two are equal, and the third differs.
template <class T>
void expectHashedByValue(const T& value, const T& same, const T& other) {
  const absl::Hash<T> hash;
  EXPECT_TRUE(value == same) << typeid(T).name();
  EXPECT_EQ(hash(value), hash(same)) << typeid(T).name();
  EXPECT_NE(hash(value), hash(other)) << typeid(T).name();
}

TEST(ValuesTest, EqualValuesHashAlike) {
  expectHashedByValue<ByteBuf>(bytes("abc"), bytes("xabc").skipBytes(1), bytes("abd"));
  expectHashedByValue(Unpooled::wrappedBuffer(bytes("a"), bytes("bc")),
                      Unpooled::wrappedBuffer(bytes("ab"), bytes("c")),
                      Unpooled::wrappedBuffer(bytes("ab"), bytes("d")));
  expectHashedByValue(AsciiString("a"), AsciiString::cached("a"), AsciiString("A"));
  expectHashedByValue(AttributeKey<int>::valueOf("a"), AttributeKey<int>::valueOf("a"),
                      AttributeKey<int>::valueOf("b"));
  expectHashedByValue<WriteBufferWaterMark>({1, 2}, {1, 2}, {1, 3});
  expectHashedByValue<Cookie>({"a", "b"}, {"a", "b"}, {"a", "c"});
  expectHashedByValue(HttpHeaderNames::kHost, HttpHeaderName("host"), HttpHeaderNames::kDate);
  expectHashedByValue(HttpMethod("BREW"), HttpMethod("BREW"), HttpMethod::kGet);
  expectHashedByValue<HttpResponseStatus>(HttpResponseStatus::kOk, {200, "Fine"}, HttpResponseStatus::kCreated);
  expectHashedByValue(HttpScheme::kHttp, HttpScheme::kHttp, HttpScheme::kHttps);
  expectHashedByValue(HttpVersion::kHttp11, HttpVersion::valueOf("HTTP/1.1"), HttpVersion::kHttp10);
  expectHashedByValue<WebSocketCloseStatus>({1000, "a"}, {1000, "b"}, {1001, "a"});
  expectHashedByValue(WebSocketExtensionData("a"), WebSocketExtensionData("a"),
                      WebSocketExtensionData("a", {{"b", "c"}}));
  expectHashedByValue<IdleStateEvent>({IdleState::kAllIdle, true}, {IdleState::kAllIdle, true},
                                      {IdleState::kAllIdle, false});
  const auto option = MqttSubscriptionOption::onlyFromQos;
  expectHashedByValue(option(MqttQoS::kAtMostOnce), option(MqttQoS::kAtMostOnce), option(MqttQoS::kExactlyOnce));
  const Throwable cause = IllegalStateException("a");
  expectHashedByValue<Throwable>(cause, cause, IllegalStateException("a"));
}

TEST(ValuesTest, AddressesAreKeysOfAbseilsSets) {
  const absl::flat_hash_set<InetSocketAddress> addresses = {{"127.0.0.1", 80}, {"127.0.0.1", 80}, {"127.0.0.1", 81}};
  EXPECT_EQ(addresses.size(), 2);
}

}  // namespace
}  // namespace netty::test
