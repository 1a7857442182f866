// What the races share: threads that start together, and a tally of futures. They are meant for --config=tsan, but
// check their outcomes in any build.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "netty_cpp/netty.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {

// One thread's part. Each gets the next seed, so --gtest_repeat makes new choices, and the same ones in every run.
struct Racer {
  int below(int limit) { return static_cast<int>(random() % limit); }
  // Gives the processor up as many as `most` times, so that the threads meet at different points.
  void dawdle(int most);

  int index;
  std::mt19937 random;
};

using Part = std::function<void(Racer&)>;

// Runs `count` threads of `crowd` and one of each of `others`, all from the same moment, and joins them.
void race(int count, const Part& crowd, const std::vector<Part>& others = {});

// Counts futures, and the calls of their listeners. Any thread may use it.
class Completions {
 public:
  void watch(const Future<void>& future);
  // Waits for as many calls as there were futures. A listener that is called twice, or never, fails the test.
  void expectEachOnce() const;
  int64_t successes() const { return successes_; }

 private:
  // Relaxed where that is enough, since any ordering between the racers could hide a race from ThreadSanitizer.
  std::atomic<int64_t> watched_ = 0, successes_ = 0, calls_ = 0;
};

// Spins until `holds`. After kTimeout it fails the test and returns false.
bool eventually(const std::function<bool()>& holds);

// Besides what ContractTest checks, no buffer of the default allocator may be left.
class Races : public ContractTest {
 protected:
  void TearDown() override;

 private:
  const int64_t buffersBefore_ = ByteBufAllocator::defaultAllocator().metric().liveBuffers;
};

}  // namespace netty::test
