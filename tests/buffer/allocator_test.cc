#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <random>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "gtest/gtest.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/internal/size_classes.h"
#include "netty_cpp/buffer/internal/slab_pool.h"
#include "netty_cpp/buffer/internal/thread_cache.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/buffer/unpooled_byte_buf_allocator.h"

namespace netty {
namespace {

[[maybe_unused]] constexpr int64_t kMiB = 1 << 20;

ByteBufAllocator& pooled() { return ByteBufAllocator::defaultAllocator(); }

// Made before main(), and used again while the process exits.
struct StaticOwner {
  ByteBuf buffer = pooled().buffer(1).writeByte(7);
  ~StaticOwner() {
    if (buffer.writeZero(1000).readByte() != 7) std::abort();
  }
} staticOwner;

TEST(SizeClasses, EachSizeGetsTheSmallestThatFits) {
  for (int sizeClass = 0; sizeClass < internal::kSizeClassCount; ++sizeClass) {
    const int32_t smallest = sizeClass == 0 ? 0 : internal::sizeOfClass(sizeClass - 1) + 1;
    EXPECT_EQ(internal::sizeClassOf(smallest), sizeClass);
    EXPECT_EQ(internal::sizeClassOf(internal::sizeOfClass(sizeClass)), sizeClass);
  }
  EXPECT_EQ(internal::sizeOfClass(internal::kSizeClassCount - 1), internal::kLargestClassSize);
}

TEST(Allocator, MetricCountsBlocksAcrossThreads) {
  PooledByteBufAllocator own;
  for (ByteBufAllocator* alloc :
       std::initializer_list<ByteBufAllocator*>{&own, &pooled(), &UnpooledByteBufAllocator::defaultAllocator()}) {
    const ByteBufAllocatorMetric before = alloc->metric();
    ByteBuf buf;
    std::thread([&] { buf = alloc->buffer(1024); }).join();
    ByteBuf slice = buf.slice();
    EXPECT_EQ(&slice.alloc(), alloc);
    EXPECT_EQ(alloc->metric().liveBuffers, before.liveBuffers + 1);
    EXPECT_EQ(alloc->metric().liveBytes, before.liveBytes + 1024);
    EXPECT_GE(alloc->metric().reservedBytes, alloc->metric().liveBytes);
    buf.release();
    std::thread([&] { slice.release(); }).join();
    EXPECT_EQ(alloc->metric().liveBuffers, before.liveBuffers);
    EXPECT_EQ(alloc->metric().liveBytes, before.liveBytes);
  }
}

TEST(Allocator, BuffersOutliveIt) {
  std::optional<PooledByteBufAllocator> alloc(std::in_place);
  ByteBuf buf = alloc->buffer(4).writeInt(42);
  CompositeByteBuf composite = alloc->compositeBuffer();
  alloc.reset();
  EXPECT_EQ(buf.writeZero(100'000).readInt(), 42);
  EXPECT_EQ(composite.writeInt(43).copy().readInt(), 43);
  EXPECT_EQ(&buf.alloc(), &pooled());
}

TEST(Allocator, WorksWhileAThreadEnds) {
  const int64_t before = pooled().metric().liveBuffers;
  static pthread_key_t key;
  static int rounds;
  rounds = 0;
  // Setting the key again brings the destructor back after the thread's cache has gone.
  const auto late = [](void* value) {
    rounds += pooled().buffer().writeInt(1).readInt();
    if (rounds == 1) pthread_setspecific(key, value);
  };
  ASSERT_EQ(pthread_key_create(&key, late), 0);
  std::thread([] {
    thread_local ByteBuf kept;
    kept = pooled().buffer();
    pthread_setspecific(key, &key);
  }).join();
  pthread_key_delete(key);
  EXPECT_EQ(rounds, 2);
  EXPECT_EQ(pooled().metric().liveBuffers, before);
}

TEST(Allocator, ThreadsShareAndSwapBuffers) {
  constexpr int kThreads = 4;
  const int64_t before = pooled().metric().liveBuffers;
  {
    const ByteBuf common = pooled().buffer().writeInt(42);
    std::vector<ByteBuf> batches[kThreads];
    std::barrier turn(kThreads);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int id = 0; id < kThreads; ++id) {
      threads.emplace_back([&, id] {
        std::mt19937 random(id);
        for (int round = 0; round < 20; ++round) {
          for (int i = 0; i < 200; ++i) {
            const auto size = static_cast<int32_t>(8 + random() % (16U << random() % 12));
            batches[id].push_back(pooled().buffer(size).writerIndex(size).setInt(0, size).setInt(size - 4, id));
          }
          turn.arrive_and_wait();
          const int neighbour = (id + 1) % kThreads;
          for (const ByteBuf& buf : batches[neighbour]) {
            EXPECT_EQ(buf.getInt(0), buf.capacity());
            EXPECT_EQ(buf.getInt(buf.capacity() - 4), neighbour);
            EXPECT_EQ(common.duplicate().readInt(), 42);
          }
          batches[neighbour].clear();
          EXPECT_GT(pooled().metric().liveBuffers, before);  // `common`, at least.
          turn.arrive_and_wait();
        }
      });
    }
  }
  EXPECT_EQ(pooled().metric().liveBuffers, before);
}

#ifdef ABSL_HAVE_ADDRESS_SANITIZER

void touch(const std::byte* address) { std::exit(static_cast<int>(*address)); }

TEST(PoolDeathTest, AddressSanitizerSeesMisuse) {
  ByteBuf buf = pooled().buffer(130);
  const std::byte* bytes = buf.writableSpan().data();
  EXPECT_DEATH(touch(bytes + 130), "use-after-poison");
  EXPECT_DEATH(touch(bytes + 160), "heap-buffer-overflow");
  buf.release();
  const ByteBuf successor = pooled().buffer(130);
  EXPECT_DEATH(touch(bytes), "heap-use-after-free");
}

#else  // AddressSanitizer turns recycling off.

int64_t residentBytes() {
  int64_t size = 0;
  int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

class Pool : public testing::Test {
 protected:
  Pool() {
    PooledByteBufAllocator::trimCurrentThreadCache();
    baseline_ = pooled().metric().reservedBytes;
  }

  int64_t reserved() const { return pooled().metric().reservedBytes - baseline_; }

 private:
  int64_t baseline_;
};

TEST_F(Pool, RecyclesWithinAThread) {
  const std::byte* first = pooled().buffer(1000).writableSpan().data();
  EXPECT_EQ(pooled().buffer(1024).writableSpan().data(), first);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % 64, 0U);
  PooledByteBufAllocator::trimCurrentThreadCache();
  EXPECT_EQ(reserved(), 0);
}

TEST_F(Pool, TouchesOnlyWhatItHandsOut) {
  const int64_t before = residentBytes();
  std::vector<ByteBuf> buffers;
  for (int32_t size = 16; size <= 4 * kMiB; size *= 2) buffers.push_back(pooled().buffer(size).writeByte(1));
  EXPECT_LT(residentBytes() - before, reserved() / 3);
}

TEST_F(Pool, GivesMemoryBackAfterABurst) {
  for (const int32_t size : {200, 16 << 10, 1 << 20, 5 << 20}) {
    SCOPED_TRACE(size);
    std::vector<ByteBuf> burst(48 * kMiB / size);
    for (ByteBuf& buf : burst) buf = pooled().buffer(size).writeZero(size);
    // In random order, so that the blocks left in the cache lie in as many slabs as they can.
    std::shuffle(burst.begin(), burst.end(), std::mt19937(1));
    const int64_t peak = residentBytes();
    EXPECT_GT(reserved(), 44 * kMiB);
    burst.clear();
    EXPECT_LT(reserved(), 13 * kMiB);
    EXPECT_GT(peak - residentBytes(), 32 * kMiB);
    PooledByteBufAllocator::trimCurrentThreadCache();
  }
}

TEST_F(Pool, CacheIsBoundedOverAllSizesAndEndsWithItsThread) {
  std::thread([&] {
    for (int32_t size = 256 << 10; size <= kMiB; size += 32 << 10) {
      std::vector<ByteBuf> buffers(8);
      for (ByteBuf& buf : buffers) buf = pooled().buffer(size);
    }
    internal::SlabPool::unmapSpares();
    EXPECT_GT(reserved(), 0);
    EXPECT_LT(reserved(), internal::ThreadCache::kMaxBytes + 4096);
  }).join();
  internal::SlabPool::unmapSpares();
  EXPECT_EQ(reserved(), 0);
}

TEST_F(Pool, ProducerAndConsumerStayBounded) {
  constexpr int kRounds = 500;
  std::vector<ByteBuf> batch;
  std::barrier turn(2);
  std::jthread consumer([&] {
    for (int round = 0; round < kRounds; ++round) {
      turn.arrive_and_wait();
      batch.clear();
      turn.arrive_and_wait();
    }
  });
  int64_t peak = 0;
  for (int round = 0; round < kRounds; ++round) {
    for (int i = 0; i < 64; ++i) batch.push_back(pooled().buffer(4096));
    peak = std::max(peak, reserved());
    turn.arrive_and_wait();
    turn.arrive_and_wait();
  }
  EXPECT_LT(peak, 4 * kMiB);  // Of 125 MiB that changed hands.
}

#endif

}  // namespace
}  // namespace netty
