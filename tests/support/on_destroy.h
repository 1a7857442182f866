// A counted object that reports its own destruction, for tests of who keeps what alive.
//
//   executor.schedule([probe = make<OnDestroy>([&] { freed.countDown(); })] {}, 1h).cancel();
#pragma once

#include <functional>
#include <utility>

#include "netty_cpp/util/ref.h"

namespace netty::test {

class OnDestroy final : public ReferenceCounted {
 public:
  explicit OnDestroy(std::function<void()> action) : action_(std::move(action)) {}
  ~OnDestroy() override { action_(); }

 private:
  std::function<void()> action_;
};

}  // namespace netty::test
