// Turns buffers into absl::Cords and back, without copying their bytes. The target is //buffer:cord.
//
//   absl::Cord request = toCord(msg.take<ByteBuf>());
//   ctx.writeAndFlush(toByteBuf(answerTo(request)));
//
// Ownership: each result keeps its bytes alive, and may be dropped on any thread.
#pragma once

#include "absl/strings/cord.h"
#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/composite_byte_buf.h"

namespace netty {

// Gives the readable bytes. A Cord never changes, so no other owner of these bytes may write to them afterwards. Like
// a slice, the Cord keeps the buffer's whole block. Abseil itself copies a composite's pieces of under 512 bytes.
absl::Cord toCord(ByteBuf buffer);
absl::Cord toCord(CompositeByteBuf buffer);

// Gives a composite with one read-only component for each chunk. Throws IllegalArgumentException for 2 GiB or more.
CompositeByteBuf toByteBuf(absl::Cord cord);

}  // namespace netty
