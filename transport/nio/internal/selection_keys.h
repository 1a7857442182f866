// SelectionKeys, the keys of one NioEventLoop, and the selector that is kept in step with them. It owns both.
//
// Only the loop may call it, but for wakeup(). Serving or abandoning a key runs handlers, which may add and cancel
// keys.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/nio/selection_key.h"
#include "netty_cpp/transport/nio/selector.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class SelectionKeys {
 public:
  // Throws ChannelException if no selector can be opened.
  SelectionKeys(NioEventLoop& loop, Ref<SelectorProvider> provider);

  // The selector is told `likelyOps`, which saves a system call if those are the key's interest by the next select.
  Ref<SelectionKey> add(int fd, int32_t interestOps, int32_t likelyOps, KeyOwner& owner);
  Ref<SelectionKey> add(int fd, int32_t interestOps, Ref<NioTask> task);
  void noteChange(SelectionKey& key);
  void cancel(SelectionKey& key, const Throwable& cause);
  // For a channel that leaves the loop. Cancels its key, which then no longer points to the channel.
  static void release(SelectionKey& key);

  // Tells the selector of the interests that have changed.
  void applyChanges();
  Selector::Selection select(Duration timeout) { return selector_->select(timeout); }
  // Serves the event at `index`. The keys of all the events stay valid until releaseCancelled().
  void serve(std::span<const Selector::Event> events, size_t index);
  void releaseCancelled() noexcept {
    while (!cancelled_.empty()) cancelled_.pop();
  }
  // Any thread may call this, even after close().
  void wakeup();

  // Moves every key to a new selector.
  void rebuild();
  // Cancels every key, and closes the selector.
  void close();

 private:
  Ref<SelectionKey> addKey(int fd, int32_t interestOps, int32_t likelyOps);
  void serve(SelectionKey& key, uint8_t flags);
  void abandon(SelectionKey& key, const Throwable& cause);

  NioEventLoop& loop_;
  const Ref<SelectorProvider> provider_;
  std::unique_ptr<Selector> selector_;
  Mutex mutex_;
  Selector* selectorToWake_ ABSL_GUARDED_BY(mutex_);  // The same selector, as other threads see it.

  std::vector<Ref<SelectionKey>> keys_;
  // The selector hears of a new interest only before the next select, by when the interest has often changed back.
  std::vector<Ref<SelectionKey>> changedKeys_;
  TaskList cancelled_;  // Each task only owns a key, to which an event may still point.
};

}  // namespace netty::internal
