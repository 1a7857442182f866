#include "netty_cpp/handler/codec/quic/internal/quic_stream.h"

#include <algorithm>

namespace netty::internal {

void QuicSendBuffer::append(std::span<const std::byte> bytes, ByteBufAllocator& alloc, int64_t expected) {
  constexpr int64_t kLeastChunk = 256, kLargestChunk = 32 * 1024;
  while (!bytes.empty()) {
    if (chunks_.empty() || !chunks_.back().isWritable()) {
      // The chunks grow with what waits, so that many small writes make few of them.
      const int64_t size = std::clamp(std::max(expected, unsent_), kLeastChunk, kLargestChunk);
      chunks_.add(alloc.buffer(static_cast<int32_t>(size)));
    }
    const size_t count = std::min<size_t>(bytes.size(), chunks_.back().writableBytes());
    chunks_.back().writeBytes(bytes.first(count));
    bytes = bytes.subspan(count);
    size_ += static_cast<int64_t>(count);
    unsent_ += static_cast<int64_t>(count);
  }
}

size_t QuicSendBuffer::describeUnsent(std::span<ngtcp2_vec> pieces) {
  size_t index = chunks_.size();
  int64_t sentOfFirst = -unsent_;
  while (sentOfFirst < 0) sentOfFirst += chunks_[--index].readableBytes();
  size_t count = 0;
  for (; count < pieces.size() && index < chunks_.size(); ++count, ++index) {
    const std::string_view bytes = chunks_[index].readableView().substr(std::exchange(sentOfFirst, 0));
    pieces[count] = {reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data())), bytes.size()};
  }
  return count;
}

void QuicSendBuffer::noteAcknowledged(int64_t size) {
  while (size > 0 && !chunks_.empty()) {
    const auto count = static_cast<int32_t>(std::min<int64_t>(size, chunks_.front().readableBytes()));
    size -= count;
    size_ -= count;
    if (!chunks_.front().skipBytes(count).isReadable()) chunks_.takeFront();
  }
}

}  // namespace netty::internal
