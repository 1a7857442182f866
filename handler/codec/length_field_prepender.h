// LengthFieldPrepender puts each outbound buffer's length in front of it. Sharable.
//
// A small frame is copied into one buffer with its prefix; a large one follows its prefix without a copy. A length that
// the field cannot hold fails the write with EncoderException.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "netty_cpp/handler/codec/message_to_message_encoder.h"

namespace netty {

class LengthFieldPrepender : public MessageToMessageEncoder<ByteBuf> {
 public:
  // The field has 1, 2, 3, 4 or 8 bytes.
  explicit LengthFieldPrepender(int32_t lengthFieldLength, bool lengthIncludesLengthFieldLength = false)
      : LengthFieldPrepender(lengthFieldLength, 0, lengthIncludesLengthFieldLength) {}
  LengthFieldPrepender(int32_t lengthFieldLength, int32_t lengthAdjustment,
                       bool lengthIncludesLengthFieldLength = false)
      : LengthFieldPrepender(std::endian::big, lengthFieldLength, lengthAdjustment, lengthIncludesLengthFieldLength) {}
  LengthFieldPrepender(std::endian byteOrder, int32_t lengthFieldLength, int32_t lengthAdjustment,
                       bool lengthIncludesLengthFieldLength);

  bool isSharable() const override { return true; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  void encode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) override;

 private:
  void writeEncoded(ChannelHandlerContext& ctx, Message& msg, const ChannelPromise& promise);
  // A buffer with the field, and `room` bytes to spare after it.
  ByteBuf prefixOf(ChannelHandlerContext& ctx, int64_t length, int32_t room) const;
  bool fitsField(int64_t length) const { return length >= 0 && length <= largestLength_; }
  void storeField(std::byte* field, int64_t length) const;

  const std::endian byteOrder_;
  const int32_t lengthFieldLength_;
  const int64_t adjustment_;
  const int32_t largestLength_;
};

}  // namespace netty
