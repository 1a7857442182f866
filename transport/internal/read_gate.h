// ReadGate counts the reasons for which a channel must not read: the ReadPauses that are held, and input that piles up
// on its way to a handler on another executor. A channel makes its gate when it first needs one. Internal.
//
// Ownership: the channel and every claim own the gate. The gate does not own the channel.
// Threads: any thread may use it, unless a member says otherwise.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class Channel;
class Message;

namespace internal {

class ReadGate final : public ReferenceCounted {
 public:
  using Kind = ReadGateClaim::Kind;

  // Reading pauses when more than this waits for other executors, and goes on when half of it is left.
  static constexpr int64_t kMaxQueuedInput = 1 << 20;
  // What an event counts while it waits for another executor. An object of unknown size may be large, so 64 of those
  // reach the limit.
  static constexpr int32_t kQueuedEventBytes = 256;
  static constexpr int32_t kUnknownMessageBytes = kMaxQueuedInput / 64;
  static int32_t queuedSizeOf(const Message& msg);

  explicit ReadGate(Channel& channel) : channel_(&channel) {}
  // For the channel's destructor.
  void forgetChannel() noexcept;

  // For ReadGateClaim.
  void add(Kind kind, const ChannelHandlerContext* holder, int32_t bytes);
  void remove(Kind kind, const ChannelHandlerContext* holder, int32_t bytes) noexcept;

  // Whether the transport must not read.
  bool isShut() const noexcept { return shut_.load(std::memory_order_relaxed); }
  // Whether there is a pause, even an overridden one, that neither `context` nor a handler before it holds. The caller
  // holds the channel's lock.
  template <class Previous>
  bool isPausedAfter(const ChannelHandlerContext* context, Previous previous) const {
    const MutexLock lock(mutex_);
    size_t before = 0;
    for (; context != nullptr && before < holders_.size(); context = previous(*context)) before += countHeldBy(context);
    return flooded_ || before < holders_.size();
  }
  // How many pauses that context holds or, for null, the channel's user.
  size_t pausesOf(const ChannelHandlerContext* holder) const {
    const MutexLock lock(mutex_);
    return countHeldBy(holder);
  }
  int64_t queuedInput() const;
  // Whether any handler on another executor has been sent input.
  bool hasEverQueuedInput() const;

  // The rest is for the loop.

  // A read() has reached the head of the pipeline. False if it has to wait for the gate to open.
  bool admitsRead() noexcept;
  // autoRead has been turned off. False if the read that is under way must stand all the same.
  bool withdrawRead() noexcept;
  // Whether the read() that is passing through the pipeline only repeats an earlier one, after a pause. It is true
  // once, since a handler that gets input on the way may call read() too.
  bool takeRepeatedRead() noexcept { return std::exchange(repeatingRead_, false); }

 private:
  // What a change of the gate means for the channel, which is told once the lock has been released.
  struct Consequences;

  size_t countHeldBy(const ChannelHandlerContext* context) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Consequences update(bool pauseEnded, bool queueEmptied) noexcept ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void carryOut(const Consequences& consequences) noexcept;
  void stopTransport(Channel& channel);
  void resume(Channel& channel);

  mutable Mutex mutex_;
  Channel* channel_ ABSL_GUARDED_BY(mutex_);
  // The holder of each pause. Null stands for the channel's user.
  absl::InlinedVector<const ChannelHandlerContext*, 2> holders_ ABSL_GUARDED_BY(mutex_);
  int64_t queuedInput_ ABSL_GUARDED_BY(mutex_) = 0;
  int32_t overrides_ ABSL_GUARDED_BY(mutex_) = 0;
  bool everQueuedInput_ ABSL_GUARDED_BY(mutex_) = false;
  bool flooded_ ABSL_GUARDED_BY(mutex_) = false;
  bool resumeQueued_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<bool> shut_ = false;

  // For the loop only.
  bool readWanted_ = false;
  bool repeatingRead_ = false;
};

}  // namespace internal
}  // namespace netty
