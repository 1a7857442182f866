#include "netty_cpp/transport/internal/read_gate.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

struct ReadGate::Consequences {
  Ref<Channel> channel;
  bool stops = false;
  bool resumes = false;
  bool queueEmptied = false;
};

int32_t ReadGate::queuedSizeOf(const Message& msg) {
  const std::optional<int64_t> size = ChannelOutboundBuffer::knownSizeOf(msg);
  return static_cast<int32_t>(size ? std::min(*size, kMaxQueuedInput) + kQueuedEventBytes : kUnknownMessageBytes);
}

void ReadGate::forgetChannel() noexcept {
  const MutexLock lock(mutex_);
  channel_ = nullptr;
}

void ReadGate::add(Kind kind, const ChannelHandlerContext* holder, int32_t bytes) {
  MutexLock lock(mutex_);
  if (kind == Kind::kPause) holders_.push_back(holder);
  if (kind == Kind::kOverride) ++overrides_;
  queuedInput_ += bytes;
  everQueuedInput_ |= bytes > 0;
  flooded_ |= queuedInput_ > kMaxQueuedInput;
  const Consequences consequences = update(false, false);
  lock.unlock();
  carryOut(consequences);
}

void ReadGate::remove(Kind kind, const ChannelHandlerContext* holder, int32_t bytes) noexcept {
  MutexLock lock(mutex_);
  if (kind == Kind::kPause) holders_.erase(std::find(holders_.begin(), holders_.end(), holder));
  if (kind == Kind::kOverride) --overrides_;
  queuedInput_ -= bytes;
  const bool floodEnded = queuedInput_ <= kMaxQueuedInput / 2 && std::exchange(flooded_, false);
  const Consequences consequences = update(kind == Kind::kPause || floodEnded, bytes > 0 && queuedInput_ == 0);
  lock.unlock();
  carryOut(consequences);
}

// The end of any pause is news, even if the gate stays shut: a handler that holds input back keeps a pause of its own,
// and waits for those of the handlers after it to end.
ReadGate::Consequences ReadGate::update(bool pauseEnded, bool queueEmptied) noexcept {
  const bool shut = (flooded_ || !holders_.empty()) && overrides_ == 0;
  const bool wasShut = shut_.exchange(shut, std::memory_order_relaxed);
  const bool stops = shut && !wasShut;
  const bool resumes = (pauseEnded || (wasShut && !shut)) && !resumeQueued_;
  if (!(stops || resumes || queueEmptied) || channel_ == nullptr || !RefAccess::tryRetain(*channel_)) return {};
  auto channel = Ref<Channel>::adopt(channel_);
  // A channel without a loop has no read to stop or to repeat.
  if (channel->unsafe().loopOrNull() == nullptr) return {std::move(channel)};
  resumeQueued_ |= resumes;
  return {std::move(channel), stops, resumes, queueEmptied};
}

void ReadGate::carryOut(const Consequences& consequences) noexcept {
  if (!consequences.channel) return;
  Channel& channel = *consequences.channel;
  ChannelUnsafe& unsafe = channel.unsafe();
  if (consequences.stops && channel.eventLoop().inEventLoop()) {
    stopTransport(channel);
  } else if (consequences.stops) {
    unsafe.invokeLater([this, &channel] { stopTransport(channel); });
  }
  if (consequences.resumes) unsafe.invokeLater([this, &channel] { resume(channel); });
  if (consequences.queueEmptied) unsafe.pendingWorkShrank();
}

void ReadGate::stopTransport(Channel& channel) {
  // A read that was under way is asked for again, and so waits at the gate. If another thread's pause has ended
  // already, that wakes a transport which saw the pause and skipped its turn.
  if (channel.unsafe().stopReading()) channel.unsafe().beginRead();
}

void ReadGate::resume(Channel& channel) {
  channel.unsafe().assertOnLoop();
  {
    const MutexLock lock(mutex_);
    resumeQueued_ = false;
  }
  if (!channel.isOpen() || !(readWanted_ || channel.config().isAutoRead())) return;
  repeatingRead_ = true;
  channel.read();
  repeatingRead_ = false;
}

bool ReadGate::admitsRead() noexcept {
  readWanted_ = isShut();
  return !readWanted_;
}

bool ReadGate::withdrawRead() noexcept {
  const MutexLock lock(mutex_);
  if (overrides_ > 0) return false;
  readWanted_ = false;
  return true;
}

size_t ReadGate::countHeldBy(const ChannelHandlerContext* context) const {
  return static_cast<size_t>(std::count(holders_.begin(), holders_.end(), context));
}

bool ReadGate::hasEverQueuedInput() const {
  const MutexLock lock(mutex_);
  return everQueuedInput_;
}

int64_t ReadGate::queuedInput() const {
  const MutexLock lock(mutex_);
  return queuedInput_;
}

}  // namespace netty::internal
