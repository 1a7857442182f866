#include "netty_cpp/transport/nio/internal/selection_keys.h"

#include <cassert>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/prefetch_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kKeysLogger("netty.NioEventLoop");

constexpr int32_t kInputOps = SelectionKey::kOpRead | SelectionKey::kOpAccept;
constexpr int32_t kOutputOps = SelectionKey::kOpWrite | SelectionKey::kOpConnect;

// The Selector's flags for a set of operations, and the reverse.
uint8_t flagsOf(int32_t ops) {
  return ((ops & kInputOps) != 0 ? Selector::kReadable : 0) | ((ops & kOutputOps) != 0 ? Selector::kWritable : 0);
}

uint8_t opsOf(uint8_t flags) {
  return ((flags & Selector::kReadable) != 0 ? kInputOps : 0) | ((flags & Selector::kWritable) != 0 ? kOutputOps : 0);
}

std::unique_ptr<Selector> openFirstSelector(SelectorProvider& provider) {
  try {
    return provider.openSelector();
  } catch (const IOException& cause) {
    throw ChannelException("could not open a selector", cause);
  }
}

}  // namespace

SelectionKeys::SelectionKeys(NioEventLoop& loop, Ref<SelectorProvider> provider)
    : loop_(loop),
      provider_(std::move(provider)),
      selector_(openFirstSelector(*provider_)),
      selectorToWake_(selector_.get()) {}

Ref<SelectionKey> SelectionKeys::add(int fd, int32_t interestOps, int32_t likelyOps, KeyOwner& owner) {
  Ref<SelectionKey> key = addKey(fd, interestOps, likelyOps);
  key->owner_ = &owner;
  return key;
}

Ref<SelectionKey> SelectionKeys::add(int fd, int32_t interestOps, Ref<NioTask> task) {
  Ref<SelectionKey> key = addKey(fd, interestOps, interestOps);
  key->task_ = std::move(task);
  return key;
}

Ref<SelectionKey> SelectionKeys::addKey(int fd, int32_t interestOps, int32_t likelyOps) {
  // Another thread runs the tasks of a loop whose own thread could not start.
  if (!loop_.inEventLoop()) throw RejectedExecutionException("the event loop has shut down");
  Ref<SelectionKey> key = make<SelectionKey>(loop_, fd, interestOps);
  key->selectorInterest_ = flagsOf(likelyOps);
  selector_->add(fd, key->selectorInterest_, *key);
  key->indexInLoop_ = static_cast<int32_t>(keys_.size());
  keys_.push_back(key);
  noteChange(*key);
  return key;
}

void SelectionKeys::noteChange(SelectionKey& key) {
  if (!key.isValid()) return;
  assert(loop_.inEventLoop());
  if (key.changed_ || flagsOf(key.interestOps()) == key.selectorInterest_) return;
  key.changed_ = true;
  changedKeys_.emplace_back(key);
}

void SelectionKeys::applyChanges() {
  assert(loop_.inEventLoop());
  while (!changedKeys_.empty()) {
    const Ref<SelectionKey> key = std::move(changedKeys_.back());
    changedKeys_.pop_back();
    key->changed_ = false;
    const uint8_t interest = flagsOf(key->interestOps());
    if (!key->isValid() || interest == key->selectorInterest_) continue;
    try {
      selector_->modify(key->fd(), interest, *key);
      key->selectorInterest_ = interest;
    } catch (...) {
      abandon(*key, Throwable::current());
    }
  }
}

void SelectionKeys::cancel(SelectionKey& key, const Throwable& cause) {
  if (!key.valid_.exchange(false)) return;
  assert(loop_.inEventLoop());
  selector_->remove(key.fd());
  std::swap(keys_[key.indexInLoop_], keys_.back());
  keys_[key.indexInLoop_]->indexInLoop_ = key.indexInLoop_;
  Ref<SelectionKey> cancelled = std::move(keys_.back());
  keys_.pop_back();
  if (!key.task_) return cancelled_.push([key = std::move(cancelled)] {});
  // The task hears of it later, because the task's own channelReady() may be the caller.
  loop_.executeCleanup(
      [key = std::move(cancelled), cause] { std::exchange(key->task_, nullptr)->channelUnregistered(*key, cause); });
}

void SelectionKeys::release(SelectionKey& key) {
  key.cancel();
  key.owner_ = nullptr;
}

[[gnu::always_inline]] inline void SelectionKeys::serve(SelectionKey& key, uint8_t flags) {
  if (!key.isValid()) {
    // Somebody else has cancelled the key of a channel, which would never be served again.
    if (key.owner_ != nullptr) key.owner_->channel().unsafe().close(key.owner_->channel().voidPromise());
    return;
  }
  const bool ended = (flags & (Selector::kHangUp | Selector::kError)) != 0;
  // Only what the key asked for at the time of the select counts. A socket that had not begun to connect by then was
  // "hung up", which says nothing about its connect.
  const uint8_t ready = ended ? key.selectorInterest_ : flags & key.selectorInterest_;
  key.readyOps_ = opsOf(ready) & key.interestOps();
  try {
    if (key.owner_ != nullptr) {
      key.owner_->keyReady(key.readyOps_, (flags & Selector::kError) != 0);
    } else if (key.readyOps_ != 0) {
      key.task_->channelReady(key);
    }
  } catch (...) {
    abandon(key, Throwable::current());
  }
}

[[gnu::hot]] void SelectionKeys::serve(std::span<const Selector::Event> events, size_t index) {
  assert(loop_.inEventLoop());
  // The kernel's work has pushed the next connections out of the cache. They can return while this one is served.
  if (index + 2 < events.size()) __builtin_prefetch(events[index + 2].key);
  if (index + 1 < events.size()) prefetchChannel(events[index + 1].key->owner_);
  serve(*events[index].key, events[index].flags);
}

// For a key that the loop can no longer serve.
void SelectionKeys::abandon(SelectionKey& key, const Throwable& cause) {
  if (key.owner_ != nullptr) {
    Channel& channel = key.owner_->channel();
    kKeysLogger.warn("Closing {}, which its loop could not serve: {}", channel, cause);
    channel.unsafe().close(channel.voidPromise());
  } else if (!key.isValid()) {
    kKeysLogger.warn("A {} cancelled its key and then threw {}", key.task_ ? "NioTask" : "channel", cause);
  }
  cancel(key, cause);
}

void SelectionKeys::wakeup() {
  const MutexLock lock(mutex_);
  if (selectorToWake_ != nullptr) selectorToWake_->wakeup();
}

void SelectionKeys::rebuild() {
  if (!selector_) return;
  assert(loop_.inEventLoop());
  std::unique_ptr<Selector> other;
  try {
    other = provider_->openSelector();
  } catch (...) {
    return kKeysLogger.warn("Keeping the old selector, since opening a new one threw {}", Throwable::current());
  }
  std::swap(selector_, other);
  {
    const MutexLock lock(mutex_);
    selectorToWake_ = selector_.get();
  }
  // Closing a channel runs listeners, which may add and cancel keys, so that waits until every key has moved.
  std::vector<std::pair<Ref<SelectionKey>, Throwable>> refused;
  for (const Ref<SelectionKey>& key : keys_) {
    try {
      selector_->add(key->fd(), key->selectorInterest_, *key);
    } catch (...) {
      refused.emplace_back(key, Throwable::current());
    }
  }
  for (const auto& [key, cause] : refused) {
    if (key->isValid()) abandon(*key, cause);
  }
}

void SelectionKeys::close() {
  while (!keys_.empty()) cancel(*keys_.back(), {});
  changedKeys_.clear();
  releaseCancelled();
  const MutexLock lock(mutex_);
  selectorToWake_ = nullptr;
  selector_.reset();
}

}  // namespace netty::internal
