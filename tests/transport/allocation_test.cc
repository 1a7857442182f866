// Counts the heap allocations of a loop's thread while it echoes.
#include <cstdlib>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace {

thread_local int64_t allocations = 0;

}  // namespace

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kCounts = false;  // A sanitizer has its own malloc(), and turns the pools off.
#else
constexpr bool kCounts = true;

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
#endif

namespace netty::test {
namespace {

class AllocationTest : public ContractTest {
 protected:
  // The allocations of 1,000 round trips, after as many to warm up.
  int64_t allocationsOf(const std::string& message) {
    int64_t count = 0;
    for (int round = 0; round < 2; ++round) {
      channel->eventLoop().execute([] { allocations = 0; });
      for (int i = 0; i < 1000; ++i) {
        peer.send(message);
        EXPECT_TRUE(peer.receive(message.size()) == message);
      }
      onLoop([&] { count = allocations; });
    }
    return count;
  }
};

TEST_P(AllocationTest, AnEchoAllocatesNothing) {
  if (!kCounts) GTEST_SKIP() << "not under a sanitizer";
  connectPeer(echoing());
  EXPECT_EQ(allocationsOf(randomBytes(64)), 0);
  EXPECT_EQ(allocationsOf(randomBytes(16'384)), 0);

  // The count does see a handler that allocates.
  std::unique_ptr<int> kept;
  channel->pipeline().addFirst(
      make<Recorder>(events, Recorder::Hooks{{"read", [&](Context&) { kept = std::make_unique<int>(); }}}));
  EXPECT_GE(allocationsOf("x"), 1000);
}

INSTANTIATE_TEST_SUITE_P(, AllocationTest, testing::ValuesIn(Transport::all(Transport::Reach::kTcp)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
