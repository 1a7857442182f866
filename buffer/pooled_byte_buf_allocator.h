// The allocator that channels use by default. It recycles memory through a cache per thread, so in steady state it
// takes no lock and makes no heap allocation. A new buffer's bytes are unspecified until written.
//
// All instances draw on one pool. An instance of your own only keeps its own metric(), at the cost of a few atomic
// operations per buffer, which makes it a leak check for a test.

#pragma once

#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty {

class PooledByteBufAllocator : public internal::SourcedByteBufAllocator {
 public:
  static PooledByteBufAllocator& defaultAllocator();

  PooledByteBufAllocator();

  // Empties the calling thread's cache, and returns to the system all pooled memory that nothing else holds.
  static void trimCurrentThreadCache();

 private:
  explicit PooledByteBufAllocator(internal::BufferSource& source) : SourcedByteBufAllocator(source) {}
};

}  // namespace netty
