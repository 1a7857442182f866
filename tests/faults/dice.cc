#include "netty_cpp/tests/faults/dice.h"

#include <cstdlib>
#include <iostream>
#include <string>

#include "gtest/gtest.h"

namespace netty::test {
namespace {

uint32_t setting(const char* name, uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<uint32_t>(std::stoul(text));
}

}  // namespace

void forEachSeed(uint32_t count, const std::function<void(uint32_t seed)>& schedule) {
  const uint32_t first = setting("NETTY_FIRST_SEED", 0);
  const uint32_t end = first + setting("NETTY_SEEDS", count);
  for (uint32_t seed = first; seed < end; ++seed) {
    std::cout << seed << ' ' << std::flush;
    schedule(seed);
    ASSERT_FALSE(testing::Test::HasFailure()) << "To see it again: NETTY_FIRST_SEED=" << seed << " NETTY_SEEDS=1";
  }
  std::cout << "\nclean schedules: " << end - first << '\n';
}

}  // namespace netty::test
