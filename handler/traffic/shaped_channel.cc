#include "netty_cpp/handler/traffic/shaped_channel.h"

#include <utility>

#include "netty_cpp/transport/handler_timer.h"

namespace netty::internal {

void ShapedChannel::replaceTimer(ScheduledFuture& timer, Duration delay, Action action) {
  if (timer) timer.cancel();
  timer = scheduleFor(ctx_, [self = Ref(*this), action] { (*self.*action)(); }, delay);
}

void ShapedChannel::deliverAndPause(Message msg, Duration wait) {
  if (!stopped_) replaceTimer(readTimer_, wait, &ShapedChannel::resumeReading);
  // The handlers go first: once autoRead is off for the pause, there is no telling whether they want it off too.
  ChannelConfig& config = ctx_.channel().config();
  if (config.isAutoRead()) restoreAutoRead_ = false;
  ctx_.fireChannelRead(std::move(msg));
  if (!readTimer_ || !config.isAutoRead()) return;
  restoreAutoRead_ = true;
  config.setAutoRead(false);
}

void ShapedChannel::read() {
  if (readTimer_) {
    readRequested_ = true;
  } else {
    ctx_.read();
  }
}

void ShapedChannel::resumeReading() {
  if (readTimer_) std::exchange(readTimer_, {}).cancel();
  const bool requested = std::exchange(readRequested_, false);
  ChannelConfig& config = ctx_.channel().config();
  if (std::exchange(restoreAutoRead_, false) && !config.isAutoRead()) {
    config.setAutoRead(true);
  } else if (requested) {
    ctx_.read();
  }
}

void ShapedChannel::write(Message msg, const ChannelPromise& promise, int64_t size, Duration wait) {
  if (queue_.empty() && (wait == Duration() || stopped_)) {
    ctx_.write(std::move(msg), promise);
    return;
  }
  if (queue_.empty()) replaceTimer(writeTimer_, wait, &ShapedChannel::sendDue);
  queue_.push_back({std::move(msg), promise, size, ctx_.executor().now() + wait});
  queuedBytes_ += size;
  totalQueuedBytes_ += size;
}

void ShapedChannel::sendDue() {
  const TimePoint now = ctx_.executor().now();
  bool sent = false;
  while (!queue_.empty() && (stopped_ || queue_.front().due <= now)) {
    DelayedWrite next = std::move(queue_.front());
    queue_.pop_front();
    queuedBytes_ -= next.size;
    totalQueuedBytes_ -= next.size;
    if (!next.promise.isDone()) ctx_.write(std::move(next.msg), next.promise);
    sent = true;
  }
  if (queue_.empty()) {
    setWritable(true);
  } else {
    replaceTimer(writeTimer_, queue_.front().due - now, &ShapedChannel::sendDue);
  }
  if (sent) ctx_.flush();
}

void ShapedChannel::makeUnwritableUntilEmpty() {
  if (!queue_.empty()) setWritable(false);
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
