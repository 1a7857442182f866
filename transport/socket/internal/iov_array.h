// IovArray, the flushed buffers at the front of an outbound queue, laid out for one gathering write. It points into
// those buffers, so it is valid until the queue changes.
#pragma once

#include <sys/uio.h>

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>

#include "netty_cpp/transport/channel_outbound_buffer.h"

namespace netty::internal {

class IovArray {
 public:
  // Copies are quicker, but last only as long as this object.
  enum class SmallPieces : uint8_t { kCopy, kPointTo };

  // Leaves the arrays uninitialised: most writes use one entry.
  IovArray() {}  // NOLINT(modernize-use-equals-default)
  IovArray(const IovArray&) = delete;

  // The usual case, which needs no array: the bytes of the one flushed buffer. Otherwise empty.
  static iovec onlyPieceOf(ChannelOutboundBuffer& in) {
    const ByteBuf* bytes = in.hasOneFlushedMessage() ? plainBufferOf(*in.current()) : nullptr;
    if (bytes == nullptr) return {};
    return {const_cast<std::byte*>(bytes->readableSpan().data()), bytes->readableSpan().size()};
  }

  // Takes buffers until it is full or meets a message that is not one.
  void gather(ChannelOutboundBuffer& in, SmallPieces smallPieces);

  std::span<const iovec> pieces() const { return {pieces_.data(), count_}; }
  int64_t size() const { return size_; }

 private:
  bool addComponents(const CompositeByteBuf& composite);
  bool add(std::span<const std::byte> bytes);

  size_t count_ = 0;
  size_t copied_ = 0;
  int64_t size_ = 0;
  std::array<iovec, IOV_MAX> pieces_;
  std::array<std::byte, size_t{32} * 1024> copies_;
};

}  // namespace netty::internal
