#include "netty_cpp/handler/ssl/internal/plain_text_queue.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/internal/joined_promise.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

void PlainTextQueue::add(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (msg.as<ByteBuf>() == nullptr) {
    throw UnsupportedMessageTypeException("TLS encrypts ByteBufs, and no encoder turned this " + typeName(msg.type()) +
                                          " into one");
  }
  // Once the handshake is over, a flush empties the queue at once.
  if (!writes_) writes_.emplace(ctx, PendingWriteQueue::WaitsFor::kInput);
  writes_->add(std::move(msg), promise);
}

void PlainTextQueue::markFlushed() {
  if (!writes_) return;
  writes_->markFlushed([](Message& msg, const ChannelPromise& promise) {
    if (!promise.setUncancellable()) msg.as<ByteBuf>()->clear();
  });
}

std::span<const std::byte> PlainTextQueue::peek(std::span<std::byte> scratch) const {
  // The first write's bytes are copied only when there are others to join them.
  std::span<const std::byte> record;
  if (!writes_) return record;
  writes_->forEachFlushed([&](const Message& msg) {
    const std::span<const std::byte> all = msg.as<ByteBuf>()->readableSpan();
    const std::span<const std::byte> bytes = all.first(std::min(all.size(), scratch.size() - record.size()));
    if (record.empty()) {
      record = bytes;
    } else {
      if (record.data() != scratch.data()) copyBytes(record, scratch.data());
      copyBytes(bytes, scratch.data() + record.size());
      record = scratch.first(record.size() + bytes.size());
    }
    return record.size() < scratch.size();
  });
  return record;
}

ChannelPromise PlainTextQueue::skip(ChannelHandlerContext& ctx, size_t count) {
  absl::InlinedVector<ChannelPromise, 4> finished;
  while (writes_ && writes_->hasFlushed()) {
    ByteBuf& bytes = *writes_->current()->as<ByteBuf>();
    if (std::cmp_greater(bytes.readableBytes(), count)) {
      bytes.skipBytes(static_cast<int32_t>(count));
      writes_->recountCurrent();
      break;
    }
    count -= bytes.readableBytes();
    // Nobody can see how such a write ends, so a later one may stand for it.
    if (!finished.empty() && finished.back().state()->isUnwatched()) {
      finished.back().trySuccess();
      finished.pop_back();
    }
    finished.push_back(writes_->remove());
  }
  return finished.empty() ? ChannelPromise() : promiseForAll(ctx, std::move(finished));
}

PlainTextQueue PlainTextQueue::take() {
  PlainTextQueue taken;
  if (writes_) taken.writes_.emplace(std::move(*writes_));
  return taken;
}

void PlainTextQueue::forward(ChannelHandlerContext& ctx) {
  if (!writes_) return;
  // The writes are taken out first, so that what a listener writes meanwhile is not among them.
  PendingWriteQueue taken(std::move(*writes_));
  while (!taken.isEmpty()) {
    const bool wasFlushed = taken.hasFlushed();
    taken.removeAndWrite();
    if (wasFlushed && !taken.hasFlushed()) ctx.flush();
  }
}

void PlainTextQueue::fail(const Throwable& cause) {
  if (writes_) writes_->removeAndFailAll(cause);
}

}  // namespace netty::internal
