#include "netty_cpp/transport/pending_write_queue.h"

#include <utility>

#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

PendingWriteQueue::PendingWriteQueue(PendingWriteQueue&& other) noexcept
    : ctx_(other.ctx_),
      writes_(std::exchange(other.writes_, {})),
      flushed_(std::exchange(other.flushed_, 0)),
      bytes_(std::exchange(other.bytes_, 0)) {}

PendingWriteQueue::~PendingWriteQueue() {
  if (!isEmpty()) removeAndFailAll(ChannelException("a handler was destroyed while it held this write"));
}

bool PendingWriteQueue::add(Message msg, const ChannelPromise& promise) {
  AbstractUnsafe& unsafe = ctx_->channel().unsafe();
  if (!unsafe.admitsWrite(msg, promise)) return false;
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
  writes_.push_back({std::move(msg), promise, size});
  addBytes(size);
  return true;
}

void PendingWriteQueue::markFlushed() {
  if (flushed_ == 0 && !isEmpty()) ctx_->channel().unsafe().addFlushedHolder();
  flushed_ = writes_.size();
}

void PendingWriteQueue::recountCurrent() {
  Write& first = writes_.front();
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(first.msg);
  addBytes(size - std::exchange(first.size, size));
}

// The channel is reached through the promise, since a destructor may come here when the context has gone.
void PendingWriteQueue::addBytes(int64_t size) {
  bytes_ += size;
  writes_.front().promise.channel().unsafe().incrementPendingOutboundBytes(size);
}

PendingWriteQueue::Write PendingWriteQueue::takeFirst() {
  addBytes(-writes_.front().size);
  Write first = std::move(writes_.front());
  writes_.pop_front();
  if (flushed_ > 0 && --flushed_ == 0) first.promise.channel().unsafe().removeFlushedHolder();
  return first;
}

ChannelPromise PendingWriteQueue::remove() { return isEmpty() ? ChannelPromise() : takeFirst().promise; }

ChannelFuture PendingWriteQueue::removeAndWrite() {
  if (isEmpty()) return {};
  Write first = takeFirst();
  if (first.promise.isDone()) return first.promise;
  const ChannelHandlerContext::PassingWritesOn passing(*ctx_);
  return ctx_->write(std::move(first.msg), std::move(first.promise));
}

void PendingWriteQueue::removeAndFail(const Throwable& cause) {
  if (const ChannelPromise promise = remove()) promise.tryFailure(cause);
}

ChannelFuture PendingWriteQueue::removeAndWriteAll() {
  if (isEmpty()) return {};
  const ChannelPromise all = ctx_->newPromise();
  PromiseCombiner combiner(ctx_->executor());
  while (const ChannelFuture written = removeAndWrite()) {
    if (!written.isVoid()) combiner.add(written);
  }
  combiner.finish(all);
  return all;
}

void PendingWriteQueue::removeAndFailAll(const Throwable& cause) {
  while (!isEmpty()) removeAndFail(cause);
}

}  // namespace netty
