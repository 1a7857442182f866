#include "netty_cpp/handler/traffic/internal/shaped_channel.h"

#include <cassert>
#include <utility>

#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty::internal {

void ShapedChannel::replaceTimer(ScheduledFuture& timer, Duration delay, Action action) {
  if (timer) timer.cancel();
  timer = scheduleFor(
      ctx_,
      [self = Ref(*this), action] {
        assert(self->ctx_.executor().inEventLoop());
        (*self.*action)();
      },
      delay);
}

void ShapedChannel::pauseReading(Duration wait) {
  if (stopped_) return;
  replaceTimer(readTimer_, wait, &ShapedChannel::resumeReading);
  if (!pause_) pause_ = ctx_.pauseReading();
}

void ShapedChannel::resumeReading() {
  if (readTimer_) std::exchange(readTimer_, {}).cancel();
  pause_.release();
}

void ShapedChannel::write(Message msg, const ChannelPromise& promise, int64_t size, Duration wait) {
  if (writes_.isEmpty() && (wait == Duration() || stopped_)) {
    ctx_.write(std::move(msg), promise);
    return;
  }
  if (!ctx_.channel().unsafe().admitsWrite(msg, promise)) return;
  if (writes_.isEmpty()) replaceTimer(writeTimer_, wait, &ShapedChannel::sendDue);
  // The books are brought up to date first, since adding the write can run handlers that write again.
  delays_.push_back({size, ctx_.executor().now() + wait});
  queuedBytes_ += size;
  totalQueuedBytes_ += size;
  writes_.add(std::move(msg), promise);
  writes_.markFlushed();  // The write is sent when it is due, whether or not a flush comes.
}

void ShapedChannel::sendDue() {
  const TimePoint now = ctx_.executor().now();
  bool sent = false;
  while (!delays_.empty() && (stopped_ || delays_.front().due <= now)) {
    queuedBytes_ -= delays_.front().size;
    totalQueuedBytes_ -= delays_.front().size;
    delays_.pop_front();
    writes_.removeAndWrite();
    sent = true;
  }
  if (delays_.empty()) {
    setWritable(true);
  } else {
    replaceTimer(writeTimer_, delays_.front().due - now, &ShapedChannel::sendDue);
  }
  if (sent) ctx_.flush();
}

void ShapedChannel::makeUnwritableUntilEmpty() {
  if (!writes_.isEmpty()) setWritable(false);
}

void ShapedChannel::setWritable(bool writable) {
  if (ChannelOutboundBuffer* buffer = ctx_.channel().unsafe().outboundBuffer()) {
    buffer->setUserDefinedWritability(writabilityIndex_, writable);
  }
}

void ShapedChannel::stop() {
  stopped_ = true;
  if (writeTimer_) writeTimer_.cancel();
  sendDue();
  resumeReading();
}

}  // namespace netty::internal
