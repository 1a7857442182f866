// WeakContext lets a handler reach its context from outside its callbacks without owning the channel. A stored Ref
// would keep a deregistered channel open for ever. Thread-safe. Internal.
#pragma once

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class WeakContext {
 public:
  // For handlerAdded() and handlerRemoved().
  void set(ChannelHandlerContext& ctx) {
    const MutexLock lock(mutex_);
    context_ = &ctx;
  }
  void clear() {
    const MutexLock lock(mutex_);
    context_ = nullptr;
  }

  // For a handlerRemoved() that still needs the context. A removed context does not own its handler, so this is no
  // cycle.
  void keep() { kept_ = lock(); }

  // Null before set() and after clear().
  Ref<ChannelHandlerContext> lock() const {
    const MutexLock lock(mutex_);
    if (context_ == nullptr || !RefAccess::tryRetain(context_->channel())) return nullptr;
    const auto channel = Ref<Channel>::adopt(&context_->channel());
    return *context_;
  }

 private:
  mutable Mutex mutex_;
  ChannelHandlerContext* context_ ABSL_GUARDED_BY(mutex_) = nullptr;
  Ref<ChannelHandlerContext> kept_;
};

}  // namespace netty::internal
