#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

constexpr int32_t kMaxVarintBytes = 5;

}  // namespace

ProtobufVarint32FrameDecoder::ProtobufVarint32FrameDecoder(int32_t maxFrameLength)
    : FrameDecoder(int64_t{maxFrameLength} + kMaxVarintBytes),
      maxFrameLength_(internal::checkAtLeast(1, maxFrameLength, "maxFrameLength")) {}

Message ProtobufVarint32FrameDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in) {
  if (bytesToSkip_ > 0) bytesToSkip_ = skipUpTo(in, bytesToSkip_);

  int64_t length = 0;
  int32_t prefix = 0;
  for (bool more = true; more; ++prefix) {
    if (prefix == kMaxVarintBytes) {
      in.skipBytes(prefix);
      throw CorruptedFrameException("the varint of a frame's length has more than 5 bytes");
    }
    if (prefix == in.readableBytes()) return {};
    const int64_t byte = in.getUnsignedByte(in.readerIndex() + prefix);
    length |= (byte & 0x7F) << (7 * prefix);
    more = byte >= 0x80;
  }

  if (length > maxFrameLength_) {
    in.skipBytes(prefix);
    if (length > INT32_MAX) {
      throw CorruptedFrameException(fmt::format("the frame length {} does not fit in 31 bits", length));
    }
    bytesToSkip_ = skipUpTo(in, length);
    throw TooLongFrameException(fmt::format("a frame of {} bytes is over the limit of {}", length, maxFrameLength_));
  }
  if (in.readableBytes() - prefix < length) return {};
  return in.skipBytes(prefix).readSlice(static_cast<int32_t>(length));
}

}  // namespace netty
