// ByteBufOutputStream, a std::ostream that appends to a ByteBuf. The Bazel target is //buffer:stream.
//
//   ByteBufOutputStream out(ctx.alloc().buffer());
//   out << "total: " << total << '\n';
//   ctx.write(std::move(out.buffer()));
//
// The stream holds nothing back, so it needs no flush, and it and the buffer may be used in turn. It cannot seek. The
// buffer's exceptions, such as that for a write past maxCapacity(), reach the caller, since exceptions() starts as
// `badbit`. It is for one thread at a time.
#pragma once

#include <cstdint>
#include <ostream>
#include <streambuf>

#include "absl/base/attributes.h"
#include "netty_cpp/buffer/byte_buf.h"

namespace netty {

class ByteBufOutputStream : public std::ostream {
 public:
  // Borrows the buffer, which must outlive the stream.
  explicit ByteBufOutputStream(ByteBuf& buffer);
  // Owns it, as with Java's `releaseOnClose`.
  explicit ByteBufOutputStream(ByteBuf&& buffer);

  int32_t writtenBytes() const { return sink_.position(); }
  // The caller may move from it, and must then write no more.
  ByteBuf& buffer() ABSL_ATTRIBUTE_LIFETIME_BOUND { return sink_.buffer(); }

 private:
  class Sink final : public std::streambuf {
   public:
    explicit Sink(ByteBuf& buffer) : buffer_(buffer), start_(buffer.writerIndex()) {}

    ByteBuf& buffer() const { return buffer_; }
    int32_t position() const { return buffer_.writerIndex() - start_; }

   private:
    int_type overflow(int_type value) override;
    std::streamsize xsputn(const char* from, std::streamsize count) override;
    pos_type seekoff(off_type offset, seekdir from, openmode which) override;

    ByteBuf& buffer_;
    const int32_t start_;
  };

  ByteBuf owned_;
  Sink sink_;
};

}  // namespace netty
