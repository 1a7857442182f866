// Protobuf's zero-copy streams over buffers.
//
//   ByteBufZeroCopyInputStream in(frame);  // A ByteBuf, or a CompositeByteBuf, which need not be joined.
//   if (!request.ParseFromZeroCopyStream(&in)) refuse();
//
// Each borrows its buffer, which must outlive it, and moves the buffer's index as protobuf goes. That index is right
// once the call into protobuf has returned, or a CodedInputStream or CodedOutputStream on top has been destroyed. Leave
// the buffer alone until then. A stream is for one thread at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "google/protobuf/io/zero_copy_stream.h"
#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/composite_byte_buf.h"

namespace netty {

template <AnyByteBuf Buffer>
class ByteBufZeroCopyInputStream final : public google::protobuf::io::ZeroCopyInputStream {
 public:
  explicit ByteBufZeroCopyInputStream(Buffer& buffer) : buffer_(buffer), start_(buffer.readerIndex()) {}

  bool Next(const void** data, int* size) override {
    if (!buffer_.isReadable()) return false;
    *size = std::min(buffer_.writerIndex(), endOfPiece(buffer_)) - buffer_.readerIndex();
    buffer_.forEachSpan(buffer_.readerIndex(), *size,
                        [data](std::span<const std::byte> piece) { *data = piece.data(); });
    buffer_.skipBytes(*size);
    return true;
  }
  void BackUp(int count) override { buffer_.readerIndex(buffer_.readerIndex() - count); }
  bool Skip(int count) override {
    const bool isThere = buffer_.isReadable(count);
    buffer_.skipBytes(isThere ? count : buffer_.readableBytes());
    return isThere;
  }
  int64_t ByteCount() const override { return buffer_.readerIndex() - start_; }

 private:
  // Where the contiguous bytes at the reader index end.
  static int32_t endOfPiece(const ByteBuf& buffer) { return buffer.capacity(); }
  static int32_t endOfPiece(const CompositeByteBuf& buffer) {
    const int32_t next = buffer.toComponentIndex(buffer.readerIndex()) + 1;
    return next < buffer.numComponents() ? buffer.toByteIndex(next) : buffer.capacity();
  }

  Buffer& buffer_;
  const int32_t start_;
};

// It grows the buffer. At maxCapacity() the stream ends, and protobuf reports that it could not serialise.
class ByteBufZeroCopyOutputStream final : public google::protobuf::io::ZeroCopyOutputStream {
 public:
  // Throws ReadOnlyBufferException here, since protobuf is not written to pass exceptions on.
  explicit ByteBufZeroCopyOutputStream(ByteBuf& buffer) : buffer_(buffer), start_(buffer.writerIndex()) {
    buffer.writableSpan();
  }

  bool Next(void** data, int* size) override {
    if (buffer_.maxWritableBytes() == 0) return false;
    const std::span<std::byte> room = buffer_.ensureWritable(1).writableSpan();
    *data = room.data();
    *size = static_cast<int>(room.size());
    buffer_.writerIndex(buffer_.capacity());
    return true;
  }
  void BackUp(int count) override { buffer_.writerIndex(buffer_.writerIndex() - count); }
  int64_t ByteCount() const override { return buffer_.writerIndex() - start_; }

 private:
  ByteBuf& buffer_;
  const int32_t start_;
};

}  // namespace netty
