// ReceiveBuffers, the memory that the kernel receives into for all the channels of one Ring. For that ring's thread.
//
// A multishot recv takes as much as a peer sends, before any handler can stop it. So what the channels have received,
// and not yet given to their handlers, counts against these buffers, and the kernel gets only the rest. When that is
// nothing, a channel waits until its socket is readable and calls recv() itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty::internal {

class ReceiveBuffers {
 public:
  // `count` is a power of two. Throws std::bad_alloc.
  ReceiveBuffers(int32_t count, int32_t size);
  ReceiveBuffers(const ReceiveBuffers&) = delete;
  ~ReceiveBuffers();

  // The table that the kernel takes buffers from, for registering it.
  void* table() const { return table_; }

  // Gives the kernel as many buffers as the bound, and the allocator, allow.
  void replenish() noexcept;
  // Whether the last replenish() left the kernel with none.
  bool areExhausted() const { return exhausted_; }
  // Channels report each change in the memory that waits for their handlers.
  void addParked(int64_t bytes) { parkedBytes_ += bytes; }

  // The `count` bytes that the kernel has put into a buffer.
  ByteBuf take(uint16_t id, int32_t count) noexcept;
  // One recv() that needs none of the kernel's buffers. Gives its result or a negative errno, and fills `received`.
  int32_t receiveNow(int fd, ByteBuf& received) const noexcept;
  int32_t bufferSize() const { return size_; }

 private:
  size_t tableSize() const;
  // The bytes, in a buffer that is not much larger. If it can be done by a copy, `filled` stays usable.
  ByteBuf takeFrom(ByteBuf& filled, int32_t count) const noexcept;

  const int32_t size_;
  std::vector<ByteBuf> buffers_;
  std::vector<uint16_t> withheld_;  // The ids that the kernel does not have.
  void* table_;
  int64_t parkedBytes_ = 0;
  bool exhausted_ = false;
};

}  // namespace netty::internal
