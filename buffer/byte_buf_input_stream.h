// ByteBufInputStream, a std::istream that reads from a ByteBuf. The Bazel target is //buffer:stream.
//
//   ByteBufInputStream in(msg);
//   for (std::string line; std::getline(in, line);) use(line);
//
// The stream reads nothing ahead, so the buffer's reader index is always that of the stream, and the two may be used in
// turn. Positions count from where the stream began. The buffer's exceptions reach the caller, since exceptions()
// starts as `badbit`; the end of the input is an ordinary `eofbit`. It is for one thread at a time.
#pragma once

#include <cstdint>
#include <istream>
#include <streambuf>
#include <utility>

#include "absl/base/attributes.h"
#include "netty_cpp/buffer/byte_buf.h"

namespace netty {

class ByteBufInputStream : public std::istream {
 public:
  // The stream ends after `length` bytes, or after those that are readable now. A negative length throws
  // IllegalArgumentException, and one that is too long IndexOutOfBoundsException.
  //
  // These two borrow the buffer, which must outlive the stream.
  explicit ByteBufInputStream(ByteBuf& buffer) : ByteBufInputStream(buffer, buffer.readableBytes()) {}
  ByteBufInputStream(ByteBuf& buffer, int32_t length);
  // These two own it, as with Java's `releaseOnClose`.
  explicit ByteBufInputStream(ByteBuf&& buffer) : ByteBufInputStream(std::move(buffer), buffer.readableBytes()) {}
  ByteBufInputStream(ByteBuf&& buffer, int32_t length);

  // How many bytes have been read, and how many are left.
  int32_t readBytes() const { return source_.position(); }
  int32_t available() const { return source_.available(); }
  ByteBuf& buffer() ABSL_ATTRIBUTE_LIFETIME_BOUND { return source_.buffer(); }

 private:
  class Source final : public std::streambuf {
   public:
    Source(ByteBuf& buffer, int32_t length);

    ByteBuf& buffer() const { return buffer_; }
    int32_t position() const { return buffer_.readerIndex() - start_; }
    int32_t available() const;

   private:
    std::streamsize showmanyc() override;
    int_type underflow() override;
    int_type uflow() override;
    std::streamsize xsgetn(char* into, std::streamsize count) override;
    int_type pbackfail(int_type expected) override;
    pos_type seekoff(off_type offset, seekdir from, openmode which) override;
    pos_type seekpos(pos_type to, openmode which) override;

    ByteBuf& buffer_;
    const int32_t start_;
    const int32_t length_;
  };

  ByteBuf owned_;
  Source source_;
};

}  // namespace netty
