// The bytes that a decoder has received and not yet consumed. Appending costs amortised linear time, and never changes
// bytes that a frame has been sliced from.
#pragma once

#include <cstdint>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty::internal {

class Cumulation {
 public:
  // Released while there are none. A decoder may move from it.
  ByteBuf& bytes() noexcept { return bytes_; }
  int32_t size() const { return bytes_.isValid() ? bytes_.readableBytes() : 0; }

  // Takes over `input` without a copy if nothing is waiting.
  void append(ByteBufAllocator& alloc, ByteBuf&& input);
  void clear() noexcept { bytes_ = ByteBuf(); }

 private:
  ByteBuf bytes_;
  bool allocatedHere_ = false;  // Otherwise the spare room may be somebody else's bytes.
};

}  // namespace netty::internal
