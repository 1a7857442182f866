// SelectionKey, one descriptor's place in a NioEventLoop, and NioTask, which lets a loop watch a descriptor of yours.
//
// A key is counted, and stays safe to use after it is cancelled or its loop has ended. Any thread may call it; off the
// loop, changes are queued. It does not own the descriptor: close that in channelUnregistered(), not before.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class Channel;
class NioEventLoop;
class SelectionKey;

namespace internal {

class SelectionKeys;

// A channel, as its key sees it. The loop keeps a channel alive until the channel has released its key.
class KeyOwner {
 public:
  virtual void keyReady(uint8_t readyOps, bool hasError) = 0;
  virtual Channel& channel() = 0;

 protected:
  ~KeyOwner() = default;
};

}  // namespace internal

// Both callbacks run on the loop, which owns the task until the second has returned.
class NioTask : public virtual ReferenceCounted {
 public:
  // If it throws, the key is cancelled.
  virtual void channelReady(SelectionKey& key) = 0;
  // The key was cancelled, or the loop is ending. `cause` is null unless something threw.
  virtual void channelUnregistered(SelectionKey& key, const Throwable& cause) = 0;
};

class SelectionKey final : public ReferenceCounted {
 public:
  static constexpr int32_t kOpRead = 1;
  static constexpr int32_t kOpWrite = 4;
  static constexpr int32_t kOpConnect = 8;
  static constexpr int32_t kOpAccept = 16;

  // Keys come from NioEventLoop::registerChannel().
  SelectionKey(NioEventLoop& loop, int fd, int32_t interestOps);
  ~SelectionKey() override;

  int fd() const noexcept { return fd_; }
  bool isValid() const noexcept { return valid_.load(std::memory_order_acquire); }
  void cancel();

  int32_t interestOps() const noexcept { return interestOps_.load(std::memory_order_relaxed); }
  // Does nothing to a cancelled key. Throws IllegalArgumentException for an unknown bit.
  void interestOps(int32_t ops);
  // Gives `ops` back, or throws the same exception.
  static uint8_t checkOps(int32_t ops);

  // For channelReady(). A hang-up or an error makes every operation of interest ready.
  int32_t readyOps() const noexcept { return readyOps_; }
  bool isReadable() const noexcept { return (readyOps_ & kOpRead) != 0; }
  bool isWritable() const noexcept { return (readyOps_ & kOpWrite) != 0; }
  bool isConnectable() const noexcept { return (readyOps_ & kOpConnect) != 0; }
  bool isAcceptable() const noexcept { return (readyOps_ & kOpAccept) != 0; }

 private:
  friend class internal::SelectionKeys;

  const int fd_;
  const Ref<NioEventLoop> loop_;
  // The attachment is one of these two.
  internal::KeyOwner* owner_ = nullptr;
  Ref<NioTask> task_;
  int32_t indexInLoop_ = 0;
  std::atomic<bool> valid_ = true;
  std::atomic<uint8_t> interestOps_;
  uint8_t readyOps_ = 0;
  uint8_t selectorInterest_ = 0;  // What the selector was last told.
  bool changed_ = false;          // Whether it is in the loop's list of changes.
};

}  // namespace netty
