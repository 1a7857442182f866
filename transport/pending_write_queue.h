// PendingWriteQueue holds the writes that a handler cannot pass on yet. They count against the channel's water marks
// and its kMaxPendingWriteBytes, as if the transport had them.
//
//   void handlerAdded(ChannelHandlerContext& ctx) override { queue_.emplace(ctx); }
//   void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
//     queue_->add(std::move(msg), promise);
//   }
//   void flush(ChannelHandlerContext& ctx) override { queue_->markFlushed(); }
//
// Since held writes can make the channel unwritable, never wait for isWritable() before passing them on.
// Ownership: it does not own its context. The promises in it own the channel, so empty it in handlerRemoved().
// Threads: only the context's executor may use it.
// Re-entrancy: add() and the members that write or fail run user code, which may use the queue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>

#include "netty_cpp/transport/channel_handler_context.h"

namespace netty {

class PendingWriteQueue {
 public:
  explicit PendingWriteQueue(ChannelHandlerContext& ctx) : ctx_(&ctx) {}
  PendingWriteQueue(PendingWriteQueue&& other) noexcept;
  // Fails what is left.
  ~PendingWriteQueue();

  bool isEmpty() const { return writes_.empty(); }
  int32_t size() const { return static_cast<int32_t>(writes_.size()); }
  // What the writes count against the water marks. A chunked input or a file region counts only its overhead.
  int64_t bytes() const { return bytes_; }

  // A write that would pass a limit which the user has set fails instead, and closes the channel. Returns whether the
  // write was added.
  bool add(Message msg, const ChannelPromise& promise);
  // For the handler's flush(). The end of the peer's input does not close the channel while flushed writes are held.
  void markFlushed();
  bool hasFlushed() const { return flushed_ > 0; }

  // The first write's message and promise, or null.
  Message* current() { return isEmpty() ? nullptr : &writes_.front().msg; }
  const ChannelPromise* currentPromise() const { return isEmpty() ? nullptr : &writes_.front().promise; }
  // Calls `visitor(const Message&)` for each flushed write until it returns false. It must not run user code.
  template <class Visitor>
  void forEachFlushed(Visitor visitor) const {
    auto write = writes_.begin();
    for (size_t left = flushed_; left > 0 && visitor(write->msg); --left) ++write;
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
  struct Write {
    Message msg;
    ChannelPromise promise;
    int64_t size;
  };

  Write takeFirst();
  void addBytes(int64_t size);

  ChannelHandlerContext* ctx_;
  std::list<Write> writes_;  // Unlike a deque, an empty list takes no memory.
  size_t flushed_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace netty
