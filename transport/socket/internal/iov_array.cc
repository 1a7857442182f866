#include "netty_cpp/transport/socket/internal/iov_array.h"

#include <algorithm>

#include "netty_cpp/buffer/composite_byte_buf.h"

namespace netty::internal {
namespace {

// The kernel spends more on an iovec than we do on copying this much next to its neighbour.
constexpr size_t kMaxCopiedPiece = 256;
// No socket takes more at once, and what is gathered in vain is gathered again.
constexpr int64_t kEnoughBytes = int64_t{16} * 1024 * 1024;

}  // namespace

void IovArray::gather(ChannelOutboundBuffer& in, SmallPieces smallPieces) {
  count_ = size_ = 0;
  copied_ = smallPieces == SmallPieces::kCopy ? 0 : copies_.size();
  in.forEachFlushedMessage([this](Message& msg) {
    if (const auto* composite = msg.as<CompositeByteBuf>()) return addComponents(*composite);
    const auto* bytes = msg.as<ByteBuf>();
    return bytes != nullptr && add(bytes->readableSpan());
  });
}

// It goes one component at a time, so that each send of a composite of very many costs only what it takes.
bool IovArray::addComponents(const CompositeByteBuf& composite) {
  bool hasRoom = true;
  for (int32_t begin = composite.readerIndex(), end = 0; hasRoom && begin < composite.writerIndex(); begin = end) {
    const int32_t next = composite.toComponentIndex(begin) + 1;
    end = composite.writerIndex();
    if (next < composite.numComponents()) end = std::min(end, composite.toByteIndex(next));
    composite.forEachSpan(begin, end - begin, [&](std::span<const std::byte> piece) { hasRoom = add(piece); });
  }
  return hasRoom;
}

// False once there is no room for another piece.
bool IovArray::add(std::span<const std::byte> bytes) {
  if (bytes.empty()) return true;
  size_ += std::ssize(bytes);
  // The first piece is often the only one, and then a copy gains nothing.
  if (count_ > 0 && bytes.size() <= kMaxCopiedPiece && bytes.size() <= copies_.size() - copied_) {
    std::byte* copy = copies_.data() + copied_;
    copyBytes(bytes, copy);
    copied_ += bytes.size();
    if (iovec& last = pieces_[count_ - 1]; static_cast<std::byte*>(last.iov_base) + last.iov_len == copy) {
      last.iov_len += bytes.size();
      return true;
    }
    bytes = {copy, bytes.size()};
  }
  pieces_[count_++] = {const_cast<std::byte*>(bytes.data()), bytes.size()};
  return count_ < pieces_.size() && size_ < kEnoughBytes;
}

}  // namespace netty::internal
