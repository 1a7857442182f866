#include "netty_cpp/transport/pending_write_queue.h"

#include <utility>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {

PendingWriteQueue::PendingWriteQueue(PendingWriteQueue&& other) noexcept
    : ctx_(other.ctx_),
      first_(std::move(other.first_)),
      firstUnflushed_(std::exchange(other.firstUnflushed_, nullptr)),
      last_(std::exchange(other.last_, nullptr)),
      hold_(std::move(other.hold_)),
      bytes_(std::exchange(other.bytes_, 0)),
      size_(std::exchange(other.size_, 0)),
      waitsFor_(other.waitsFor_) {}

PendingWriteQueue::~PendingWriteQueue() {
  if (!isEmpty()) removeAndFailAll(ChannelException("a handler was destroyed while it held this write"));
}

bool PendingWriteQueue::add(Message msg, const ChannelPromise& promise) {
  if (!ctx_->channel().unsafe().admitsWrite(msg, promise)) return false;
  std::unique_ptr<Write>& link = isEmpty() ? first_ : last_->next;
  link = std::make_unique<Write>(std::move(msg), promise);
  last_ = link.get();
  if (firstUnflushed_ == nullptr) firstUnflushed_ = last_;
  ++size_;
  const int64_t size = last_->size = ChannelOutboundBuffer::pendingSizeOf(last_->msg);
  bytes_ += size;
  // This comes last, since the handlers that it tells may write again.
  ctx_->channel().unsafe().addHeldWrite(size);
  return true;
}

void PendingWriteQueue::beginHoldingFlushed() {
  if (waitsFor_ == WaitsFor::kItsTurn) hold_ = internal::FlushHold(ctx_->channel());
}

void PendingWriteQueue::recountCurrent() { countAs(*first_, ChannelOutboundBuffer::pendingSizeOf(first_->msg)); }

// The channel is reached through the promise, since the destructor may come here when the context has gone.
void PendingWriteQueue::countAs(Write& write, int64_t size) {
  const int64_t growth = size - std::exchange(write.size, size);
  bytes_ += growth;
  write.promise.channel().unsafe().addPendingOutboundBytes(growth);
}

std::unique_ptr<PendingWriteQueue::Write> PendingWriteQueue::takeFirst() {
  const bool wasFlushed = hasFlushed();
  std::unique_ptr<Write> first = std::move(first_);
  first_ = std::move(first->next);
  if (!wasFlushed) firstUnflushed_ = first_.get();
  --size_;
  countAs(*first, 0);
  if (wasFlushed && !hasFlushed() && waitsFor_ == WaitsFor::kItsTurn) {
    // The handler has yet to write and flush this one, and the loop may be another thread.
    internal::DispatchScope::defer([hold = std::move(hold_)] {});
  }
  return first;
}

ChannelPromise PendingWriteQueue::remove() { return isEmpty() ? ChannelPromise() : std::move(takeFirst()->promise); }

ChannelFuture PendingWriteQueue::removeAndWrite() {
  if (isEmpty()) return {};
  const std::unique_ptr<Write> first = takeFirst();
  if (first->promise.isDone()) return first->promise;
  const ChannelHandlerContext::PassingWritesOn passing(*ctx_);
  return ctx_->write(std::move(first->msg), std::move(first->promise));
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
