// Refs to a channel that pass between its loop, which counts by itself, and other threads.
#include <vector>

#include "netty_cpp/tests/races/race.h"
#include "netty_cpp/util/internal/byte_mutex.h"

namespace netty::test {
namespace {

using Refs = std::vector<Ref<Channel>>;

// This is more than the loop's own count can hold, in either direction.
constexpr size_t kManyRefs = 70'000;

TEST_P(Races, RefsMayBeTakenOnTheLoopAndDroppedElsewhereOrTheReverse) {
  connectPeer(echoing());
  settle();
  const int32_t usual = channel->refCnt();
  race(2, [&](Racer& racer) {
    Refs refs;
    const auto take = [&] { refs.assign(kManyRefs, channel); };
    const auto drop = [&] { refs.clear(); };
    racer.index == 0 ? onLoop(take) : take();
    racer.index == 0 ? drop() : onLoop(drop);
  });
  settle();
  EXPECT_EQ(channel->refCnt(), usual);
  peer.send("still open");
  EXPECT_EQ(peer.receive(10), "still open");
}

TEST_P(Races, RefsThatTheLoopHasCountedOutliveItsHold) {
  connectPeer(echoing());
  Refs refs;
  onLoop([&] { refs.assign(kManyRefs, channel); });
  Refs dropped(refs.begin(), refs.begin() + 1000);
  race(1, [&](Racer&) { channel->close().sync(); }, {[&](Racer&) { dropped.clear(); }});
  EXPECT_TRUE(eventually([&] { return channel->refCnt() == kManyRefs + 1; }));
  refs.clear();
  EXPECT_EQ(channel->refCnt(), 1);
}

TEST(ByteMutexRace, OneThreadAtATimeHoldsIt) {
  constexpr int kThreads = 4, kRounds = 20'000;
  internal::ByteMutex mutex;
  int total = 0;
  race(kThreads, [&](Racer& racer) {
    for (int round = 0; round < kRounds; ++round) {
      const internal::ByteMutexLock lock(mutex);
      const int before = total;
      if (round % 1000 == 0) racer.dawdle(3);
      total = before + 1;
    }
  });
  EXPECT_EQ(total, kThreads * kRounds);
}

}  // namespace
}  // namespace netty::test
