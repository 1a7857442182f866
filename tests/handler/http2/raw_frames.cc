#include "netty_cpp/tests/handler/http2/raw_frames.h"

#include <nghttp2/nghttp2.h>

#include <new>
#include <stdexcept>

namespace netty::test {
namespace {

// RFC 7541, sections 5.1 and 5.2.
std::string literal(std::string_view text) {
  if (text.size() < 127) return static_cast<char>(text.size()) + std::string(text);
  std::string bytes = "\x7f";
  size_t rest = text.size() - 127;
  for (; rest >= 128; rest /= 128) bytes += static_cast<char>(rest % 128 + 128);
  return bytes + static_cast<char>(rest) + std::string(text);
}

}  // namespace

std::string bigEndian(int64_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> 8 * size);
  return bytes;
}

std::string frame(uint8_t type, uint8_t flags, int32_t stream, std::string_view payload) {
  return bigEndian(std::ssize(payload), 3) + bigEndian(type, 1) + bigEndian(flags, 1) + bigEndian(stream) +
         std::string(payload);
}

std::string field(std::string_view name, std::string_view value) { return '\0' + literal(name) + literal(value); }

int64_t RawFrame::numberAt(size_t offset, size_t size) const {
  uint64_t number = 0;
  for (const char byte : payload.substr(offset, size)) number = number << 8 | static_cast<uint8_t>(byte);
  return static_cast<int64_t>(number);
}

RawFrameReader::RawFrameReader() : inflater_(nullptr, nghttp2_hd_inflate_del) {
  nghttp2_hd_inflater* made = nullptr;
  if (nghttp2_hd_inflate_new(&made) != 0) throw std::bad_alloc();
  inflater_.reset(made);
}

std::vector<RawFrame> RawFrameReader::read(std::string_view bytes) {
  if (bytes.starts_with(NGHTTP2_CLIENT_MAGIC)) bytes.remove_prefix(NGHTTP2_CLIENT_MAGIC_LEN);
  unread_ += bytes;
  std::vector<RawFrame> frames;
  std::string_view rest = unread_;
  while (rest.size() >= 9) {
    RawFrame next;
    next.payload = rest.substr(0, 9);
    const auto size = static_cast<size_t>(next.numberAt(0, 3));
    if (rest.size() < 9 + size) break;
    next.type = rest[3];
    next.flags = rest[4];
    next.stream = static_cast<int32_t>(next.numberAt(5));
    next.payload = rest.substr(9, size);
    rest.remove_prefix(9 + size);
    if (isInBlock_ != (next.type == kContinuation)) throw std::logic_error("a block of headers is interrupted");
    if (next.type != kHeaders && next.type != kContinuation) {
      frames.push_back(std::move(next));
      continue;
    }
    isInBlock_ = (next.flags & kEndHeaders) == 0;
    if (next.type == kHeaders) {
      if ((next.flags & NGHTTP2_FLAG_PRIORITY) != 0) next.payload.erase(0, 5);
      block_ = std::move(next);
    } else {
      block_.payload += next.payload;
    }
    if (isInBlock_) continue;
    decodeBlock();
    frames.push_back(std::exchange(block_, {}));
  }
  unread_.erase(0, unread_.size() - rest.size());
  return frames;
}

void RawFrameReader::decodeBlock() {
  const auto text = [](const uint8_t* bytes, size_t size) { return std::string(bytes, bytes + size); };
  std::string_view rest = block_.payload;
  for (int flags = 0; (flags & NGHTTP2_HD_INFLATE_FINAL) == 0;) {
    nghttp2_nv header{};
    const ssize_t used = nghttp2_hd_inflate_hd2(inflater_.get(), &header, &flags,
                                                reinterpret_cast<const uint8_t*>(rest.data()), rest.size(), 1);
    if (used < 0) throw std::logic_error("a block of headers cannot be decoded");
    rest.remove_prefix(used);
    if ((flags & NGHTTP2_HD_INFLATE_EMIT) != 0) {
      block_.fields.emplace_back(text(header.name, header.namelen), text(header.value, header.valuelen));
    }
  }
  nghttp2_hd_inflate_end_headers(inflater_.get());
}

}  // namespace netty::test
