// A reference to a handler that does not keep it alive. A removed context holds one, so that a handler can store its
// context without a cycle while ctx.pin() can still pin a handler that somebody else has kept. Thread-safe.
#pragma once

#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class ChannelHandler;

namespace internal {

class WeakHandler final : public ReferenceCounted {
 public:
  explicit WeakHandler(ChannelHandler& handler) : handler_(&handler) {}

  // The caller must own a Ref to the handler.
  static Ref<WeakHandler> of(ChannelHandler& handler);
  // For the handler's destructor.
  static void expire(ChannelHandler& handler) noexcept;

  // Null once the handler's last Ref has gone.
  Ref<ChannelHandler> lock();

 private:
  Mutex mutex_;
  ChannelHandler* handler_ ABSL_GUARDED_BY(mutex_);
  // The count is found while the handler is whole. Reaching a virtual base reads the virtual table, which destructors
  // rewrite.
  const ReferenceCounted* count_ = nullptr;
};

}  // namespace internal
}  // namespace netty
