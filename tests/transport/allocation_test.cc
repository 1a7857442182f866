// Counts the heap allocations of a loop's thread, and its reads and writes, while it serves the benchmarks' loads.
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/tests/support/repeat.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/transport/socket/linux_channel_option.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace {

thread_local int64_t allocations = 0;
thread_local int64_t allocatedBytes = 0;

// glibc adds 8 bytes to a block, and rounds up to 16.
void noteAllocation(size_t size) {
  ++allocations;
  allocatedBytes += static_cast<int64_t>(std::max<size_t>(32, (size + 8 + 15) / 16 * 16));
}

}  // namespace

// glibc lets a program put its own in front of these. Every `new` comes through one of them.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) { return noteAllocation(size), __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return noteAllocation(count * size), __libc_calloc(count, size); }
void* realloc(void* block, size_t size) { return noteAllocation(size), __libc_realloc(block, size); }
void* aligned_alloc(size_t alignment, size_t size) { return noteAllocation(size), __libc_memalign(alignment, size); }
}

namespace netty::test {
namespace {

class AllocationTest : public ContractTest, public internal::SystemCalls {
 protected:
  AllocationTest() { install(this); }
  ~AllocationTest() override { install(nullptr); }

  ssize_t recv(int fd, std::span<std::byte> into) override { return ++calls, SystemCalls::recv(fd, into); }
  ssize_t send(int fd, std::span<const iovec> pieces) override { return ++calls, SystemCalls::send(fd, pieces); }

  // io_uring's reads and writes are no calls of their own.
  int64_t callsForOneReadAndWriteEach() const { return channel->eventLoop().is<NioEventLoop>() ? 2 * trips : 0; }

  int64_t allocationsOf(const std::string& message) { return allocationsOf(message, message); }
  int64_t allocationsOf(const std::string& message, const std::string& answer) {
    return allocationsOfTrips([&] {
      peer.send(message);
      EXPECT_TRUE(peer.receive(answer.size()) == answer);
    });
  }
  // The allocations of `trips` round trips, after as many to warm up.
  int64_t allocationsOfTrips(const std::function<void()>& trip) {
    onLoop([] {
      allocations = 0;
      void* volatile probe = ::operator new(1);
      ::operator delete(probe);
      EXPECT_GT(allocations, 0) << "the counter does not see the heap";
    });
    int64_t count = 0;
    for (int round = 0; round < 2; ++round) {
      onLoop([&] { calls = 0; });
      channel->eventLoop().execute([] { allocations = 0; });
      for (int i = 0; i < trips; ++i) trip();
      onLoop([&] { count = allocations; });
    }
    return count;
  }

  int64_t trips = 1000;
  std::atomic<int64_t> calls = 0;
};

TEST_P(AllocationTest, AnEchoAllocatesNothing) {
  connectPeer(echoing());
  EXPECT_EQ(allocationsOf(randomBytes(64)), 0);
  EXPECT_EQ(allocationsOf(randomBytes(16'384)), 0);

  // The count does see a handler that allocates.
  std::unique_ptr<int> kept;
  channel->pipeline().addFirst(
      make<Recorder>(events, Recorder::Hooks{{"read", [&](Context&) { kept = std::make_unique<int>(); }}}));
  EXPECT_GE(allocationsOf("x"), trips);
}

TEST_P(AllocationTest, ABatchOfFramesAllocatesNothingAndTakesOneReadAndOneWrite) {
  connectPeer([](Channel& ch) {
    ch.pipeline().addLast(make<LengthFieldBasedFrameDecoder>(1024, 0, 4, 0, 4), make<LengthFieldPrepender>(4),
                          make<Echo>());
  });
  EXPECT_EQ(allocationsOf(repeat(std::string{0, 0, 0, 64} + randomBytes(64), 128)), 0);
  EXPECT_EQ(calls, callsForOneReadAndWriteEach());
}

TEST_P(AllocationTest, PipelinedRequestsAllocateNothingAndTakeOneReadAndOneWrite) {
  connectPeer([](Channel& ch) { example::serveHttp1(ch.pipeline()); });
  const std::string answer = "HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 13\r\n\r\nHello, World!";
  EXPECT_EQ(allocationsOf(repeat("GET /plaintext HTTP/1.1\r\nHost: localhost\r\n\r\n", 16), repeat(answer, 16)), 0);
  EXPECT_EQ(calls, callsForOneReadAndWriteEach());
}

std::string http2Frame(uint8_t type, uint8_t flags, int32_t stream, std::string_view payload) {
  ByteBuf frame = Unpooled::buffer();
  frame.writeMedium(static_cast<int32_t>(payload.size())).writeByte(type).writeByte(flags).writeInt(stream);
  return std::string(frame.writeBytes(payload).readableView());
}

TEST_P(AllocationTest, Http2RequestsAllocateNothingAndTakeOneReadAndOneWrite) {
  constexpr uint8_t kData = 0, kHeaders = 1, kSettings = 4, kWindowUpdate = 8, kEndStream = 1, kEndHeaders = 4;
  constexpr int kStreams = 32;
  connectPeer([](Channel& ch) {
    ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>([](Channel& stream) {
                            stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(/*isServer=*/true),
                                                      make<HttpServerExpectContinueHandler>(),
                                                      make<example::HelloHandler>());
                          }));
  });
  peer.send("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + http2Frame(kSettings, 0, 0, "") +
            http2Frame(kWindowUpdate, 0, 0, "\x10\x10\x10\x10"));
  int32_t nextStream = 1;
  const auto trip = [&] {
    std::string requests;
    for (int i = 0; i < kStreams; ++i, nextStream += 2) {
      // In HPACK: GET, http, the path, and the authority "x".
      requests += http2Frame(kHeaders, kEndStream | kEndHeaders, nextStream, "\x82\x86\x04\x0a/plaintext\x01\x01x");
    }
    peer.send(requests);
    for (int answered = 0; answered < kStreams;) {
      ByteBuf head = bytes(peer.receive(9));
      const std::string payload = peer.receive(head.readUnsignedMedium());
      if (head.readByte() != kData) continue;
      ASSERT_EQ(payload, "Hello, World!");
      ++answered;
    }
  };
  trips = 50;
  EXPECT_EQ(allocationsOfTrips(trip), 0);
  EXPECT_EQ(calls, callsForOneReadAndWriteEach());
}

// The listener and its connections share one loop, whose pools then get back all that they give.
class ConnectionCostTest : public AllocationTest {
 protected:
  void serve(Init init) {
    EventLoop& loop = group->next();
    ServerBootstrap b;
    channel = b.group(loop)
                  .channelFactory(transport.newServer)
                  .childHandler(init)
                  .bind(transport.freeAddress())
                  .sync()
                  .channel();
  }
};

TEST_P(ConnectionCostTest, AConnectionThatIsClosedGracefullyTakesLittleFromTheHeap) {
  serve([](Channel& ch) { example::serveHttp1(ch.pipeline()); });
  trips = 200;
  const int64_t count = allocationsOfTrips([&] {
    const RawSocket client = RawSocket::connect(channel->localAddress());
    client.send("GET /plaintext HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    EXPECT_THAT(client.receiveAll(), EndsWith("Hello, World!"));
  });
  EXPECT_LE(count / trips, 2) << "only the messages of its timer's cancellation come from the heap";
}

TEST_P(ConnectionCostTest, TheLastAnswerWaitsForTheEndOfTheOutputUnlessAHandlerHoldsThatUp) {
  struct Holder final : ChannelHandler {
    void close(Context&, const ChannelPromise& promise) override { held = promise; }
    ChannelPromise held;
  };
  // Notes how much the peer has got once the answer is with the kernel.
  struct Witness final : ChannelHandler {
    Witness(Events& events, const RawSocket& peer) : events(events), peer(peer) {}
    void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
      ctx.write(std::move(msg)).addListener([this, promise](const ChannelFuture&) {
        int count = -1;
        ::ioctl(peer.fd(), FIONREAD, &count);
        events.add(count == 0 ? "corked" : "sent");
        promise.trySuccess();
      });
    }
    Events& events;
    const RawSocket& peer;
  };
  for (const bool holdsUp : {false, true}) {
    const auto holder = make<Holder>();
    connectPeer([&](Channel& ch) {
      ch.pipeline().addLast(make<Witness>(events, peer));
      if (holdsUp) ch.pipeline().addLast(holder);
      example::serveHttp1(ch.pipeline());
    });
    if (!channel->getOption(LinuxChannelOption::kTcpCork)) GTEST_SKIP() << "this transport has no TCP_CORK";
    peer.send("GET /plaintext HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    EXPECT_EQ(events.await("corked"), "corked");
    if (!holdsUp) {
      EXPECT_THAT(peer.receiveAll(), EndsWith("Hello, World!"));
      continue;
    }
    settle();
    EXPECT_EQ(channel->getOption(LinuxChannelOption::kTcpCork), false);
    onLoop([&] { channel->unsafe().close(std::move(holder->held)); });
  }
}

TEST_P(ConnectionCostTest, AnIdleConnectionHoldsAtMost768Bytes) {
  // The loop's lists of its channels take 24 bytes for each, but grow in leaps, which the median leaves out.
  constexpr int64_t kSteps = 15, kEachStep = 8, kInLists = 24;
  serve(echoing());
  std::vector<RawSocket> clients;
  clients.reserve(kSteps * kEachStep);
  std::array<int64_t, kSteps> growth{};
  for (int64_t& step : growth) {
    onLoop([] { allocatedBytes = 0; });
    for (int i = 0; i < kEachStep; ++i) {
      clients.push_back(RawSocket::connect(channel->localAddress()));
      clients.back().send("x");
      EXPECT_EQ(clients.back().receive(1), "x");
    }
    onLoop([&] { step = allocatedBytes; });
  }
  std::ranges::sort(growth);
  const int64_t each = growth[kSteps / 2] / kEachStep + kInLists;
  EXPECT_GT(each, 256) << "the counter does not see the heap";
  EXPECT_LE(each, 768);
}

INSTANTIATE_TEST_SUITE_P(, ConnectionCostTest, testing::ValuesIn(Transport::all(Transport::Reach::kTcp)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, AllocationTest, testing::ValuesIn(Transport::all(Transport::Reach::kTcp)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
