// Keeps count of what one schedule starts, and says what has not ended as it must, whatever handlers and the system did
// to it. For one thread.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "netty_cpp/transport/channel.h"

namespace netty::test {

class Ledger {
 public:
  Ledger();

  // The channel must be destroyed in the end. A handler, which has to stay first, follows its life cycle.
  void adopt(Channel& channel);
  static bool isWitness(const ChannelHandlerContext& ctx);
  // The adopted channels that have not closed. The ledger holds no others.
  const std::vector<Ref<Channel>>& openChannels() const { return open_; }

  // The future must complete exactly once. `then` runs in its listener.
  void watch(std::string what, const Future<void>& future, std::function<void()> then = {});
  // Fails the test if the cause is of a kind that only a slip inside the library could raise.
  static void inspect(const Throwable& cause);
  // Whatever holds one of these must be destroyed in the end.
  Ref<ReferenceCounted> token() const { return token_; }

  // It grows with each event.
  int64_t activity() const { return activity_; }
  void noteActivity() { ++activity_; }

  // One line for each thing that is amiss. Empty once everything has ended well.
  std::string audit() const;

 private:
  class Witness;
  struct Watched {
    std::string what;
    int32_t completions = 0;
  };

  const int64_t buffersBefore_;
  const Ref<ReferenceCounted> token_;
  // Each channel's configuration holds it to the last.
  const Ref<RecvByteBufAllocator> channelToken_;
  std::vector<Ref<Channel>> open_;
  std::deque<std::string> lives_;
  std::deque<Watched> watched_;
  int64_t activity_ = 0;
};

// Calls `turn` on the loop, with a select in between, until it returns false.
void takeTurns(EventLoop& loop, const std::function<bool()>& turn);

}  // namespace netty::test
