// RecvByteBufAllocator decides how large each read's buffer is. One allocator serves many channels, on any threads;
// each channel gets a Handle of its own, which only its loop uses.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class ChannelConfig;

class RecvByteBufAllocator : public ReferenceCounted {
 public:
  // Follows one round of reads: reset(), then allocate() and lastBytesRead() for each read, then readComplete().
  class Handle : public internal::Pooled {
   public:
    virtual ~Handle() = default;

    // The capacity for the next buffer.
    virtual int32_t guess() const = 0;
    virtual ByteBuf allocate(ByteBufAllocator& alloc) { return alloc.ioBuffer(guess()); }

    void reset() { messages_ = totalBytesRead_ = 0; }
    void incMessagesRead(int32_t count) { messages_ += count; }
    void attemptedBytesRead(int32_t bytes) { attemptedBytesRead_ = bytes; }
    int32_t attemptedBytesRead() const { return attemptedBytesRead_; }
    virtual void lastBytesRead(int32_t bytes);
    virtual void readComplete() {}

    // Whether the round goes on. For a byte stream, a read that left room in its buffer has drained the socket.
    bool continueReading(const ChannelConfig& config, bool maybeMoreData) const;

   protected:
    int32_t totalBytesRead() const { return totalBytesRead_; }

   private:
    int32_t messages_ = 0;
    int32_t totalBytesRead_ = 0;
    int32_t attemptedBytesRead_ = 0;
  };

  // The handle may outlive this allocator.
  virtual std::unique_ptr<Handle> newHandle() const = 0;
};

}  // namespace netty
