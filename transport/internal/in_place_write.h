// InPlaceWrite is for encoders that know the size of their output. A small write that would be copied onto the end of
// the write before can be encoded there in the first place, with no buffer of its own. For the encoder's executor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

// Copying more than this costs more than another entry and another iovec do.
inline constexpr int32_t kMaxMergedWrite = 1024;

class InPlaceWrite {
 public:
  // ctx.write() of the `size` bytes that `fill(std::byte*)` stores. It must not throw or run user code.
  template <class Fill>
  static void write(ChannelHandlerContext& ctx, int32_t size, const ChannelPromise& promise, Fill fill) {
    ChannelOutboundBuffer& queue = ctx.channel().unsafe().pendingWrites();
    std::byte* room = claim(ctx, size, promise);
    if (room == nullptr) return writeInBuffer(ctx, size, promise, fill);
    fill(room);
    queue.commitMerged(size);
  }

 private:
  template <class Fill>
  [[gnu::noinline]] static void writeInBuffer(ChannelHandlerContext& ctx, int32_t size, const ChannelPromise& promise,
                                              Fill fill) {
    ByteBuf buffer = ctx.alloc().buffer(size);
    fill(buffer.writableSpan().data());
    ctx.write(std::move(buffer.writerIndex(size)), promise);
  }

  // In channel_outbound_buffer_merging.cc.
  static std::byte* claim(ChannelHandlerContext& ctx, int32_t size, const ChannelPromise& promise);
};

}  // namespace netty::internal
