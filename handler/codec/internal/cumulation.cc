#include "netty_cpp/handler/codec/internal/cumulation.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

void Cumulation::append(ByteBufAllocator& alloc, ByteBuf&& input) {
  const int64_t waiting = size();
  const int32_t added = input.readableBytes();
  if (waiting == 0) {
    bytes_ = std::move(input);
    allocatedHere_ = false;
    return;
  }
  if (added == 0) return;
  if (waiting + added > INT32_MAX) {
    throw TooLongFrameException(fmt::format("{} undecoded bytes do not fit in one buffer", waiting + added));
  }

  const bool isSoleOwner = !bytes_.isShared() && !bytes_.isReadOnly();
  // Moving down is paid for by the consumed bytes that it frees.
  if (isSoleOwner && !bytes_.isWritable(added) && bytes_.readerIndex() >= waiting &&
      bytes_.capacity() >= waiting + added) {
    bytes_.discardReadBytes();
  }
  if (!(isSoleOwner || allocatedHere_) || !bytes_.isWritable(added)) {
    ByteBuf larger = alloc.buffer(static_cast<int32_t>(std::clamp<int64_t>(2 * waiting + added, 64, INT32_MAX)));
    bytes_ = std::move(larger.writeBytes(bytes_.readableSpan()));
    allocatedHere_ = true;
  }
  bytes_.writeBytes(input.readableSpan());
}

}  // namespace netty::internal
