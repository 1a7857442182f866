// PlainTextQueue, the writes that wait to be encrypted. They count against the channel's water marks.
//
// For a handler's executor. Only add(), fail() and forward() run user code, which may use the queue.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/transport/pending_write_queue.h"

namespace netty::internal {

class PlainTextQueue {
 public:
  // Throws UnsupportedMessageTypeException unless the message is a buffer.
  void add(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise);
  // What is queued now is to be sent, and can no longer be cancelled.
  void markFlushed();
  bool hasFlushed() const { return writes_ && writes_->hasFlushed(); }

  // Up to one record's worth of the flushed bytes, copied together in `scratch` if they come from several writes.
  std::span<const std::byte> peek(std::span<std::byte> scratch) const;
  // Removes that many flushed bytes, and gives one promise for the writes that are used up, or null if there are none.
  ChannelPromise skip(ChannelHandlerContext& ctx, size_t count);

  // Moves all the writes into a queue of their own.
  PlainTextQueue take();
  // Writes everything to `ctx` as it is, with a flush where there was one.
  void forward(ChannelHandlerContext& ctx);
  void fail(const Throwable& cause);

 private:
  std::optional<PendingWriteQueue> writes_;  // Empty until the first write, which brings the context.
};

}  // namespace netty::internal
