#include <algorithm>
#include <span>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_input_stream.h"
#include "netty_cpp/buffer/byte_buf_output_stream.h"

namespace netty {
namespace {

constexpr std::streamoff kNoPosition = -1;

// A stream's base is made before its members, so it gets its streambuf afterwards.
void attach(std::ios& stream, std::streambuf& bytes) {
  stream.rdbuf(&bytes);
  stream.exceptions(std::ios::badbit);
}

}  // namespace

ByteBufInputStream::ByteBufInputStream(ByteBuf& buffer, int32_t length)
    : std::istream(nullptr), source_(buffer, length) {
  attach(*this, source_);
}

ByteBufInputStream::ByteBufInputStream(ByteBuf&& buffer, int32_t length)
    : std::istream(nullptr), owned_(std::move(buffer)), source_(owned_, length) {
  attach(*this, source_);
}

ByteBufInputStream::Source::Source(ByteBuf& buffer, int32_t length)
    : buffer_(buffer), start_(buffer.readerIndex()), length_(length) {
  if (length < 0 || length > buffer.readableBytes()) internal::throwUnreadable(start_, length, buffer.writerIndex());
}

int32_t ByteBufInputStream::Source::available() const { return std::max(0, length_ - position()); }

std::streamsize ByteBufInputStream::Source::showmanyc() { return available() > 0 ? available() : -1; }

std::streambuf::int_type ByteBufInputStream::Source::underflow() {
  return available() > 0 ? buffer_.getUnsignedByte(buffer_.readerIndex()) : traits_type::eof();
}

std::streambuf::int_type ByteBufInputStream::Source::uflow() {
  return available() > 0 ? buffer_.readUnsignedByte() : traits_type::eof();
}

std::streamsize ByteBufInputStream::Source::xsgetn(char* into, std::streamsize count) {
  count = std::clamp<std::streamsize>(count, 0, available());
  buffer_.readBytes(std::span(into, count));
  return count;
}

// Other owners may share the bytes, so only the byte that was there can be put back.
std::streambuf::int_type ByteBufInputStream::Source::pbackfail(int_type expected) {
  if (position() <= 0) return traits_type::eof();
  const int32_t index = buffer_.readerIndex() - 1;
  const int_type previous = buffer_.getUnsignedByte(index);
  if (expected != traits_type::eof() && expected != previous) return traits_type::eof();
  buffer_.readerIndex(index);
  return previous;
}

std::streampos ByteBufInputStream::Source::seekoff(off_type offset, seekdir from, openmode which) {
  int32_t origin = 0;
  if (from == cur) origin = position();
  if (from == end) origin = length_;
  if ((which & in) == 0 || offset < -origin || offset > length_ - origin) return kNoPosition;
  buffer_.readerIndex(start_ + origin + static_cast<int32_t>(offset));
  return position();
}

std::streampos ByteBufInputStream::Source::seekpos(pos_type to, openmode which) { return seekoff(to, beg, which); }

ByteBufOutputStream::ByteBufOutputStream(ByteBuf& buffer) : std::ostream(nullptr), sink_(buffer) {
  attach(*this, sink_);
}

ByteBufOutputStream::ByteBufOutputStream(ByteBuf&& buffer)
    : std::ostream(nullptr), owned_(std::move(buffer)), sink_(owned_) {
  attach(*this, sink_);
}

std::streambuf::int_type ByteBufOutputStream::Sink::overflow(int_type value) {
  if (value != traits_type::eof()) buffer_.writeByte(value);
  return traits_type::not_eof(value);
}

std::streamsize ByteBufOutputStream::Sink::xsputn(const char* from, std::streamsize count) {
  buffer_.writeBytes(std::string_view(from, count));
  return count;
}

// This answers tellp() alone.
std::streampos ByteBufOutputStream::Sink::seekoff(off_type offset, seekdir from, openmode which) {
  return offset == 0 && from == cur && (which & out) != 0 ? position() : kNoPosition;
}

}  // namespace netty
