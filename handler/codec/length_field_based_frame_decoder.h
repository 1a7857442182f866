// LengthFieldBasedFrameDecoder cuts the input into frames by a length in their header.
//
//   | lengthFieldOffset bytes | length field | (its value + lengthAdjustment) bytes |
//
//   make<LengthFieldBasedFrameDecoder>(1 << 20, 0, 4, 0, 4)  // Frames of up to 1 MiB, without their 4-byte prefix.
//
// A frame longer than maxFrameLength, header included, is skipped as it arrives and raises TooLongFrameException: at
// once with `failFast`, or else at its end. An impossible length raises CorruptedFrameException.
#pragma once

#include <bit>
#include <cstdint>

#include "netty_cpp/handler/codec/internal/frame_decoder.h"

namespace netty {

class LengthFieldBasedFrameDecoder : public internal::FrameDecoder {
 public:
  LengthFieldBasedFrameDecoder(int32_t maxFrameLength, int32_t lengthFieldOffset, int32_t lengthFieldLength)
      : LengthFieldBasedFrameDecoder(maxFrameLength, lengthFieldOffset, lengthFieldLength, 0, 0) {}
  LengthFieldBasedFrameDecoder(int32_t maxFrameLength, int32_t lengthFieldOffset, int32_t lengthFieldLength,
                               int32_t lengthAdjustment, int32_t initialBytesToStrip, bool failFast = true)
      : LengthFieldBasedFrameDecoder(std::endian::big, maxFrameLength, lengthFieldOffset, lengthFieldLength,
                                     lengthAdjustment, initialBytesToStrip, failFast) {}
  LengthFieldBasedFrameDecoder(std::endian byteOrder, int32_t maxFrameLength, int32_t lengthFieldOffset,
                               int32_t lengthFieldLength, int32_t lengthAdjustment, int32_t initialBytesToStrip,
                               bool failFast);

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override;
  // Reads fields of 1, 2, 3, 4 or 8 bytes. Override it for others; it must not move the indexes.
  virtual int64_t getUnadjustedFrameLength(ByteBuf& buffer, int32_t offset, int32_t length, std::endian order);
  virtual ByteBuf extractFrame(ChannelHandlerContext& ctx, ByteBuf& buffer, int32_t index, int32_t length) {
    return buffer.slice(index, length);
  }

 private:
  [[noreturn]] void rejectLength(ByteBuf& in, int64_t field) const;
  [[noreturn]] void rejectShortFrame(ByteBuf& in, int32_t length) const;
  void skipLongFrame(ByteBuf& in, bool justFound);

  const std::endian byteOrder_;
  const int32_t maxFrameLength_;
  const int32_t lengthFieldOffset_;
  const int32_t lengthFieldLength_;
  const int32_t lengthAdjustment_;
  const int32_t initialBytesToStrip_;
  const bool failFast_;
  int64_t longFrameLength_ = 0;
  int64_t bytesToSkip_ = 0;
};

}  // namespace netty
