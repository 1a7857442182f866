#include "netty_cpp/handler/ssl/plain_text_queue.h"

#include <algorithm>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {
namespace {

int64_t chargeFor(const ByteBuf& bytes) {
  return int64_t{bytes.readableBytes()} + ChannelOutboundBuffer::kEntryOverhead;
}

}  // namespace

void PlainTextQueue::add(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  ByteBuf* bytes = msg.as<ByteBuf>();
  if (bytes == nullptr) {
    throw UnsupportedMessageTypeException("TLS encrypts ByteBufs, and no encoder turned this " + typeName(msg.type()) +
                                          " into one");
  }
  if (!ctx.channel().unsafe().admitsWrite(msg, promise)) return;
  const int64_t charge = chargeFor(*bytes);
  writes_.push_back({std::move(*bytes), promise});
  ctx.channel().unsafe().incrementPendingOutboundBytes(charge);
}

void PlainTextQueue::markFlushed(ChannelHandlerContext& ctx) {
  for (; flushed_ < writes_.size(); ++flushed_) {
    Write& write = writes_[flushed_];
    if (write.promise.setUncancellable()) continue;
    ctx.channel().unsafe().decrementPendingOutboundBytes(write.bytes.readableBytes());
    write = {std::move(write.bytes.clear()), ctx.voidPromise()};
  }
}

std::span<const std::byte> PlainTextQueue::peek(std::span<std::byte> scratch) const {
  const std::span<const std::byte> first = writes_.front().bytes.readableSpan();
  if (flushed_ == 1 || first.size() >= scratch.size()) return first.first(std::min(first.size(), scratch.size()));
  size_t size = 0;
  for (size_t i = 0; i < flushed_ && size < scratch.size(); ++i) {
    const std::span<const std::byte> bytes = writes_[i].bytes.readableSpan();
    const size_t count = std::min(bytes.size(), scratch.size() - size);
    copyBytes(bytes.first(count), scratch.data() + size);
    size += count;
  }
  return scratch.first(size);
}

std::vector<ChannelPromise> PlainTextQueue::skip(ChannelHandlerContext& ctx, size_t count) {
  std::vector<ChannelPromise> finished;
  while (hasFlushed()) {
    ByteBuf& bytes = writes_.front().bytes;
    if (std::cmp_greater(bytes.readableBytes(), count)) {
      bytes.skipBytes(static_cast<int32_t>(count));
      ctx.channel().unsafe().decrementPendingOutboundBytes(static_cast<int64_t>(count));
      break;
    }
    count -= bytes.readableBytes();
    // Nobody can see how such a write ends, so a later one may stand for it.
    if (!finished.empty() && finished.back().state()->isUnwatched()) {
      finished.back().trySuccess();
      finished.pop_back();
    }
    finished.push_back(pop(ctx).promise);
  }
  return finished;
}

PlainTextQueue::Write PlainTextQueue::pop(ChannelHandlerContext& ctx) {
  Write write = std::move(writes_.front());
  writes_.pop_front();
  if (hasFlushed()) --flushed_;
  ctx.channel().unsafe().decrementPendingOutboundBytes(chargeFor(write.bytes));
  return write;
}

void PlainTextQueue::forward(ChannelHandlerContext& ctx) {
  // Taken out first, so that what a listener writes meanwhile is not among them.
  PlainTextQueue taken = std::exchange(*this, {});
  while (!taken.writes_.empty()) {
    const bool endsFlush = taken.flushed_ == 1;
    Write write = taken.pop(ctx);
    ctx.write(std::move(write.bytes), std::move(write.promise));
    if (endsFlush) ctx.flush();
  }
}

void PlainTextQueue::fail(ChannelHandlerContext& ctx, const Throwable& cause) {
  while (!writes_.empty()) pop(ctx).promise.tryFailure(cause);
}

}  // namespace netty::internal
