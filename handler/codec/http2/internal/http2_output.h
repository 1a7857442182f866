// Http2Output gathers the bytes that an HTTP/2 session is about to send, and the promises of the writes that end in
// those bytes. One thread at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/http2/internal/http2_events.h"

namespace netty::internal {

class Http2Output {
 public:
  struct Batch {
    ByteBuf bytes;
    PooledVector<ChannelPromise> promises;
  };

  // Call this before the first withRoom() of a batch.
  void useAllocator(ByteBufAllocator& alloc) { alloc_ = &alloc; }
  // The batch's buffer, with at least that many writable bytes. The room lasts until the next call.
  ByteBuf& withRoom(int64_t size) { return bytes_.isValid() && bytes_.writableBytes() >= size ? bytes_ : grow(size); }
  // The buffer that withRoom() gave.
  ByteBuf& bytes() { return bytes_; }
  // Whether the batch is large enough to be sent.
  bool isFull() const { return bytes_.isValid() && bytes_.readableBytes() >= kEnough; }
  void addPromise(ChannelPromise promise) {
    constexpr size_t kUsualCount = 16;
    if (promises_.empty()) promises_.reserve(kUsualCount);
    promises_.push_back(std::move(promise));
  }

  // Nothing if the batch has neither bytes nor promises.
  std::optional<Batch> take();

  // Drops the bytes that have been gathered, and keeps these instead.
  void replaceBytes(ByteBuf bytes) { bytes_ = std::move(bytes); }
  void failPromises(Http2EventQueue& events);

 private:
  static constexpr int32_t kEnough = 32 * 1024;

  ByteBuf& grow(int64_t size);

  ByteBufAllocator* alloc_ = nullptr;
  ByteBuf bytes_;
  PooledVector<ChannelPromise> promises_;
};

}  // namespace netty::internal
