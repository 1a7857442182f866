#include "netty_cpp/tests/support/events.h"

#include <algorithm>

#include "fmt/format.h"
#include "fmt/ranges.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/support/latch.h"

namespace netty::test {

std::string nameOf(const Throwable& cause) { return internal::simpleTypeName(cause.type()); }

std::string outcomeOf(const Future<void>& future) {
  if (!future.isDone() && !future.await(kTimeout)) return "pending";
  return future.isSuccess() ? "ok" : nameOf(future.cause());
}

void Events::add(std::string event) {
  const std::lock_guard lock(mutex_);
  events_.push_back(std::move(event));
  added_.notify_all();
}

ChannelFuture Events::watch(std::string label, const ChannelFuture& future) {
  return future.addListener(
      [this, label = std::move(label)](const ChannelFuture& done) { add(label + ":" + outcomeOf(done)); });
}

std::string Events::text() const {
  const std::lock_guard lock(mutex_);
  return fmt::format("{}", fmt::join(events_, " "));
}

int64_t Events::count(std::string_view event) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count(events_, event);
}

std::string Events::await(std::string_view event, int64_t times, std::source_location caller) const {
  std::unique_lock lock(mutex_);
  const bool came = added_.wait_for(lock, kTimeout, [&] { return std::ranges::count(events_, event) >= times; });
  lock.unlock();
  if (!came) ADD_FAILURE_AT(caller.file_name(), caller.line()) << "no " << event << " in: " << text().substr(0, 1000);
  return text();
}

void Events::clear() {
  const std::lock_guard lock(mutex_);
  events_.clear();
}

}  // namespace netty::test
