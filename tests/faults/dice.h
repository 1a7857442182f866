// Seeded choices, and the seeds that a test goes through.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>

namespace netty::test {

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  int32_t below(size_t count) { return static_cast<int32_t>(engine_() % count); }
  bool oneIn(size_t count) { return below(count) == 0; }
  int32_t among(std::initializer_list<int32_t> values) { return values.begin()[below(values.size())]; }

 private:
  std::mt19937 engine_;
};

// Runs $NETTY_SEEDS schedules, or else `count`, from $NETTY_FIRST_SEED on, and stops at the first that fails. Each seed
// is printed before it runs, so that a crash names it too.
void forEachSeed(uint32_t count, const std::function<void(uint32_t seed)>& schedule);

}  // namespace netty::test
