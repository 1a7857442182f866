// PendingWriteQueue holds the writes that a handler cannot pass on yet. They count against the channel's water marks
// and its kMaxPendingWriteBytes, as if the transport had them.
//
//   void handlerAdded(ChannelHandlerContext& ctx) override { queue_.emplace(ctx); }
//   void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
//     queue_->add(std::move(msg), promise);
//   }
//   void flush(ChannelHandlerContext& ctx) override { queue_->markFlushed(); }
//   void whenReady(ChannelHandlerContext& ctx) {
//     queue_->removeAndWriteAll();
//     ctx.flush();
//   }
//   void handlerRemoved(ChannelHandlerContext& ctx) override { queue_->removeAndFailAll(ChannelException("removed")); }
//
// Since held writes can make the channel unwritable, never wait for isWritable() before passing them on.
// Ownership: it does not own its context. The promises in it own the channel, so empty it in handlerRemoved().
// Threads: only the context's executor may use it.
// Re-entrancy: add() and the members that write or fail run user code, which may use the queue.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "netty_cpp/transport/internal/flush_hold.h"

namespace netty {

class PendingWriteQueue {
 public:
  // The end of the peer's input does not close the channel while flushed writes are held, unless they wait for that
  // very input, as they do during a handshake.
  enum class WaitsFor : uint8_t { kItsTurn, kInput };

  explicit PendingWriteQueue(ChannelHandlerContext& ctx, WaitsFor waitsFor = WaitsFor::kItsTurn)
      : ctx_(&ctx), waitsFor_(waitsFor) {}
  PendingWriteQueue(PendingWriteQueue&& other) noexcept;
  // Fails what is left.
  ~PendingWriteQueue();

  bool isEmpty() const { return first_ == nullptr; }
  int32_t size() const { return size_; }
  // What the writes count against the water marks. A chunked input or a file region counts only its overhead.
  int64_t bytes() const { return bytes_; }

  // A write that would pass a limit which the user has set fails instead, and closes the channel. Returns whether the
  // write was added.
  bool add(Message msg, const ChannelPromise& promise);
  // For the handler's flush().
  void markFlushed() {
    markFlushed([](Message&, const ChannelPromise&) {});
  }
  // The same, which first shows the visitor each write that was not flushed yet. The visitor must not run user code.
  template <class Visitor>
  void markFlushed(Visitor visitor) {
    if (firstUnflushed_ == nullptr) return;
    if (!hasFlushed()) beginHoldingFlushed();
    for (; firstUnflushed_ != nullptr; firstUnflushed_ = firstUnflushed_->next.get()) {
      visitor(firstUnflushed_->msg, firstUnflushed_->promise);
    }
  }
  bool hasFlushed() const { return first_.get() != firstUnflushed_; }

  // The first write's message and promise, or null.
  Message* current() { return isEmpty() ? nullptr : &first_->msg; }
  const ChannelPromise* currentPromise() const { return isEmpty() ? nullptr : &first_->promise; }
  // Calls `visitor(const Message&)` for each flushed write until it returns false. It must not run user code.
  template <class Visitor>
  void forEachFlushed(Visitor visitor) const {
    for (const Write* write = first_.get(); write != firstUnflushed_ && visitor(write->msg);) write = write->next.get();
  }
  // Counts current() again, after the handler has consumed a part of it.
  void recountCurrent();

  // These take the first write out, and give its promise, which is null if the queue was empty. The first drops the
  // message, and leaves the promise to the caller.
  ChannelPromise remove();
  ChannelFuture removeAndWrite();
  void removeAndFail(const Throwable& cause);

  // These go on until the queue is empty. Neither flushes. The first gives a future for all the writes, or null if
  // there were none.
  ChannelFuture removeAndWriteAll();
  void removeAndFailAll(const Throwable& cause);

 private:
  struct Write : internal::Pooled {
    Write(Message msg, ChannelPromise promise) : msg(std::move(msg)), promise(std::move(promise)) {}

    Message msg;
    ChannelPromise promise;
    int64_t size = 0;
    std::unique_ptr<Write> next;
  };

  void beginHoldingFlushed();
  std::unique_ptr<Write> takeFirst();
  void countAs(Write& write, int64_t size);

  ChannelHandlerContext* ctx_;
  std::unique_ptr<Write> first_;
  Write* firstUnflushed_ = nullptr;
  Write* last_ = nullptr;
  internal::FlushHold hold_;
  int64_t bytes_ = 0;
  int32_t size_ = 0;
  const WaitsFor waitsFor_;
};

}  // namespace netty
