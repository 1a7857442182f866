// Counts the heap allocations of a loop's thread, and its reads and writes, while it serves the benchmarks' loads.
#include <atomic>
#include <cstdlib>

#include "netty_cpp/examples/http/hello_handler.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/tests/support/repeat.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace {

thread_local int64_t allocations = 0;

}  // namespace

// glibc lets a program put its own in front of these. Every `new` comes through one of them.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) { return ++allocations, __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return ++allocations, __libc_calloc(count, size); }
void* realloc(void* block, size_t size) { return ++allocations, __libc_realloc(block, size); }
void* aligned_alloc(size_t alignment, size_t size) { return ++allocations, __libc_memalign(alignment, size); }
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
  int64_t callsForOneReadAndWriteEach() const { return channel->eventLoop().is<NioEventLoop>() ? 2 * kTrips : 0; }

  int64_t allocationsOf(const std::string& message) { return allocationsOf(message, message); }
  // The allocations of kTrips round trips, after as many to warm up.
  int64_t allocationsOf(const std::string& message, const std::string& answer) {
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
      for (int i = 0; i < kTrips; ++i) {
        peer.send(message);
        EXPECT_TRUE(peer.receive(answer.size()) == answer);
      }
      onLoop([&] { count = allocations; });
    }
    return count;
  }

  static constexpr int kTrips = 1000;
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
  EXPECT_GE(allocationsOf("x"), kTrips);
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

INSTANTIATE_TEST_SUITE_P(, AllocationTest, testing::ValuesIn(Transport::all(Transport::Reach::kTcp)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
