#include "netty_cpp/transport/internal/channel_lifecycle.h"

#include <vector>

#include "gtest/gtest.h"

namespace netty::internal {
namespace {

using Event = ChannelLifecycle::Event;
using State = ChannelLifecycle::State;

// Tries every order of events that the table allows, up to a length at which every state has been seen.
TEST(ChannelLifecycleTest, AChannelClosesOnceAndIsToldOfItOnlyIfItWasActive) {
  std::vector<std::vector<Event>> paths = {{}};
  std::vector<bool> seen(static_cast<size_t>(State::kEnded) + 1);
  for (size_t next = 0; next < paths.size(); ++next) {
    const std::vector<Event> path = paths[next];
    for (int number = 0; number <= static_cast<int>(Event::kToldInactive); ++number) {
      ChannelLifecycle life;
      int closes = 0, owed = 0, loops = 0;
      const auto apply = [&](Event event) {
        if (!life.advance(event)) return false;
        closes += event == Event::kClosedWhileActive || event == Event::kClosedWhileInactive;
        owed += (event == Event::kClosedWhileActive) - (event == Event::kToldInactive);
        loops += (event == Event::kJoinedLoop) - (event == Event::kLeftLoop);
        return true;
      };
      for (const Event event : path) apply(event);
      const auto event = static_cast<Event>(number);
      const bool wasOpen = closes == 0 && life.state() != State::kCondemned;
      const bool advanced = apply(event);
      seen[static_cast<size_t>(life.state())] = true;
      if (wasOpen && event == Event::kClosedWhileActive) {
        EXPECT_TRUE(advanced) << "an open channel could not close";
      }
      if (!wasOpen && event == Event::kLoopChosen) {
        EXPECT_FALSE(advanced) << "a closed channel began to register";
      }
      EXPECT_EQ(closes, life.isClosing() ? 1 : 0);
      EXPECT_EQ(loops, life.isRegistered() ? 1 : 0);
      EXPECT_EQ(owed, life.state() == State::kOwesInactive || life.state() == State::kOwesInactiveAndUnregistered);
      if (advanced && path.size() < 7) paths.emplace_back(path).push_back(event);
    }
  }
  EXPECT_EQ(seen, std::vector<bool>(seen.size(), true));
}

}  // namespace
}  // namespace netty::internal
