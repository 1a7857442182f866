#include "netty_cpp/transport/internal/weak_handler.h"

#include "netty_cpp/transport/channel_handler.h"

namespace netty::internal {

Ref<WeakHandler> WeakHandler::of(ChannelHandler& handler) {
  HandlerRecord& record = HandlerRecord::of(handler);
  if (WeakHandler* existing = record.weak()) return *existing;
  RefAccess::allowTryRetain(handler);
  Ref<WeakHandler> fresh = make<WeakHandler>(handler);
  fresh->count_ = &handler;
  if (!record.setWeak(*fresh)) return *record.weak();
  return *fresh.detach();  // The handler keeps the first count.
}

void WeakHandler::expire(ChannelHandler& handler) noexcept {
  const auto weak = Ref<WeakHandler>::adopt(HandlerRecord::of(handler).weak());
  if (!weak) return;
  const MutexLock lock(weak->mutex_);
  weak->handler_ = nullptr;
}

Ref<ChannelHandler> WeakHandler::lock() {
  const MutexLock lock(mutex_);
  return Ref<ChannelHandler>::adopt(handler_ != nullptr && RefAccess::tryRetain(*count_) ? handler_ : nullptr);
}

}  // namespace netty::internal
