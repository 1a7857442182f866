// A NioEventLoop's set of keys, and how the selector is kept in step with it.
#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/nio/abstract_nio_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kKeysLogger("netty.NioEventLoop");

}  // namespace

Future<Ref<SelectionKey>> NioEventLoop::registerChannel(int fd, int32_t interestOps, Ref<NioTask> task) {
  SelectionKey::checkOps(interestOps);
  if (!task) throw NullPointerException("the task is null");
  const Promise<Ref<SelectionKey>> promise = newPromise<Ref<SelectionKey>>();
  auto add = [this, fd, interestOps, task = std::move(task), promise] {
    try {
      if (!promise.setUncancellable()) return;
      if (isShutdown()) reject();
      const Ref<SelectionKey> key = addKey(fd, interestOps, interestOps);
      key->task_ = task;
      promise.trySuccess(key);
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  inEventLoop() ? add() : executeCleanup(std::move(add));
  return promise;
}

// The selector is told `likelyOps`, which saves a system call if that is the interest by the next select.
Ref<SelectionKey> NioEventLoop::addKey(int fd, int32_t interestOps, int32_t likelyOps) {
  if (!inEventLoop()) reject();  // The loop could not start.
  Ref<SelectionKey> key = make<SelectionKey>(*this, fd, interestOps);
  key->selectorInterest_ = SelectionKey::flagsOf(likelyOps);
  selector_->add(fd, key->selectorInterest_, *key);
  key->indexInLoop_ = static_cast<int32_t>(keys_.size());
  keys_.push_back(key);
  noteChange(*key);
  return key;
}

void NioEventLoop::noteChange(SelectionKey& key) {
  if (!key.isValid() || key.changed_ || SelectionKey::flagsOf(key.interestOps()) == key.selectorInterest_) return;
  key.changed_ = true;
  changedKeys_.emplace_back(key);
}

void NioEventLoop::applyChanges() {
  while (!changedKeys_.empty()) {
    const Ref<SelectionKey> key = std::move(changedKeys_.back());
    changedKeys_.pop_back();
    key->changed_ = false;
    const uint8_t interest = SelectionKey::flagsOf(key->interestOps());
    if (!key->isValid() || interest == key->selectorInterest_) continue;
    try {
      selector_->modify(key->fd(), interest, *key);
      key->selectorInterest_ = interest;
    } catch (...) {
      abandon(*key, Throwable::current());
    }
  }
}

void NioEventLoop::cancel(SelectionKey& key, const Throwable& cause) {
  if (!key.valid_.exchange(false)) return;
  selector_->remove(key.fd());
  std::swap(keys_[key.indexInLoop_], keys_.back());
  keys_[key.indexInLoop_]->indexInLoop_ = key.indexInLoop_;
  Ref<SelectionKey> cancelled = std::move(keys_.back());
  keys_.pop_back();
  if (!key.task_) return internal::DispatchScope::releaseLater(std::move(cancelled));
  // In a task, because channelReady() may be the caller.
  executeCleanup(
      [key = std::move(cancelled), cause] { std::exchange(key->task_, nullptr)->channelUnregistered(*key, cause); });
}

// For a key that the loop can no longer serve.
void NioEventLoop::abandon(SelectionKey& key, const Throwable& cause) {
  if (key.channel_ != nullptr) {
    kKeysLogger.warn("Closing {}, which its loop could not serve: {}", static_cast<Channel&>(*key.channel_), cause);
    key.channel_->unsafe().close(key.channel_->voidPromise());
  } else if (!key.isValid()) {
    kKeysLogger.warn("A NioTask cancelled its key and then threw {}", cause);
  }
  cancel(key, cause);
}

// Always in a task: the loop may be walking the old selector's events.
void NioEventLoop::rebuildSelector() {
  execute([this] { rebuildSelector0(); });
}

void NioEventLoop::rebuildSelector0() {
  prematureReturns_ = 0;
  if (!selector_) return;
  std::unique_ptr<Selector> other;
  try {
    other = provider_->openSelector();
  } catch (...) {
    return kKeysLogger.warn("Keeping the old selector, since opening a new one threw {}", Throwable::current());
  }
  {
    const std::lock_guard lock(selectorMutex_);
    std::swap(selector_, other);
  }
  // Closing runs listeners, which may add and cancel keys, so it waits until the set has moved.
  std::vector<std::pair<Ref<SelectionKey>, Throwable>> refused;
  for (const Ref<SelectionKey>& key : keys_) {
    try {
      selector_->add(key->fd(), key->selectorInterest_, *key);
    } catch (...) {
      refused.emplace_back(key, Throwable::current());
    }
  }
  for (const auto& [key, cause] : refused) abandon(*key, cause);
}

}  // namespace netty
