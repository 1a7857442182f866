// What happened, in order, as words that any thread adds and a test waits for.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/transport/channel_future.h"

namespace netty::test {

// The class of an exception, without its namespace.
std::string nameOf(const Throwable& cause);
// Waits for the future, and gives "ok", the class of its failure, or "pending" after kTimeout.
std::string outcomeOf(const Future<void>& future);
template <class T>
std::string outcomeOf(const Future<T>& future) {
  return outcomeOf(Future<void>(internal::FutureHandle(future.state())));
}

class Events {
 public:
  void add(std::string event);
  // Adds "LABEL:OUTCOME" when the future is done.
  ChannelFuture watch(std::string label, const ChannelFuture& future);

  // The events, with spaces between them.
  std::string text() const;
  int64_t count(std::string_view event) const;
  // Gives text() once `event` has come `times` times. After kTimeout it fails the test, at the caller's line.
  std::string await(std::string_view event, int64_t times = 1,
                    std::source_location caller = std::source_location::current()) const;
  void clear();

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable added_;
  std::vector<std::string> events_;
};

}  // namespace netty::test
