#include "netty_cpp/handler/codec/http3/internal/http3_wire.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/http3/http3_frames.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

std::optional<int64_t> readQuicVarint(ByteBuf& in) {
  const std::string_view bytes = in.readableView();
  if (bytes.empty()) return std::nullopt;
  const int32_t size = 1 << (static_cast<uint8_t>(bytes[0]) >> 6);
  if (std::ssize(bytes) < size) return std::nullopt;
  int64_t value = bytes[0] & 0x3f;
  for (const char byte : bytes.substr(1, size - 1)) value = value << 8 | static_cast<uint8_t>(byte);
  in.skipBytes(size);
  return value;
}

void writeQuicVarint(ByteBuf& out, int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  if (value < 1 << 6) {
    out.writeByte(static_cast<int32_t>(bits));
  } else if (value < 1 << 14) {
    out.writeShort(static_cast<int32_t>(bits | 1U << 14));
  } else if (value < 1 << 30) {
    out.writeInt(static_cast<int32_t>(bits | 2U << 30));
  } else {
    out.writeLong(static_cast<int64_t>(bits | uint64_t{3} << 62));
  }
}

void writeHttp3FrameHeader(ByteBuf& out, int64_t type, int64_t length) {
  writeQuicVarint(out, type);
  writeQuicVarint(out, length);
}

bool Http3FrameCursor::findFrame(ByteBuf& in) {
  while (true) {
    if (!isInFrame()) {
      const int32_t start = in.readerIndex();
      const std::optional<int64_t> type = readQuicVarint(in), length = type ? readQuicVarint(in) : std::nullopt;
      if (!type || !length) {
        in.readerIndex(start);
        return false;
      }
      if (*type == 2 || *type == 6 || *type == 8 || *type == 9) {
        throw Http3Exception(Http3ErrorCode::kH3FrameUnexpected,
                             fmt::format("only HTTP/2 has frames of type {}", *type));
      }
      type_ = *type;
      left_ = *length;
    }
    if (type_ <= Http3GoAwayFrame::kType || type_ == kHttp3MaxPushId) return true;
    takeSome(in);
    if (isInFrame()) return false;
  }
}

ByteBuf Http3FrameCursor::takeSome(ByteBuf& in) {
  const auto size = static_cast<int32_t>(std::min<int64_t>(left_, in.readableBytes()));
  left_ = size < left_ ? left_ - size : -1;
  return in.readSlice(size);
}

std::optional<ByteBuf> Http3FrameCursor::takeAll(ByteBuf& in) {
  return in.readableBytes() >= left_ ? std::optional(takeSome(in)) : std::nullopt;
}

}  // namespace netty::internal
