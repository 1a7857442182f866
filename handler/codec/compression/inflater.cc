#include "netty_cpp/handler/codec/compression/inflater.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/zlib_calls.h"

namespace netty::internal {
namespace {

constexpr int32_t kFirstRoom = 1024;

// The method, the window's size and the check bits of RFC 1950.
bool isZlibHeader(uint8_t first, uint8_t second) {
  return (first & 0x8f) == Z_DEFLATED && (first * 256 + second) % 31 == 0;
}

void check(const z_stream& stream, int result) {
  if (result != Z_OK) throw DecompressionException("cannot decompress: " + zlibError(stream, result));
}

}  // namespace

void Inflater::End::operator()(z_stream* stream) const {
  inflateEnd(stream);
  delete stream;
}

void Inflater::begin(std::string_view start) {
  if (wrapper_ == ZlibWrapper::kZlibOrNone) {
    wrapper_ = isZlibHeader(start[0], start[1]) ? ZlibWrapper::kZlib : ZlibWrapper::kNone;
  }
  stream_.reset(new z_stream());
  check(*stream_, inflateInit2(stream_.get(), zlibWindowBits(wrapper_, MAX_WBITS)));
}

std::optional<ByteBuf> Inflater::inflate(ByteBufAllocator& alloc, std::string_view input, int64_t limit) {
  if (input.empty()) return alloc.buffer(0);
  if (!firstByte_.empty()) return inflate(alloc, std::exchange(firstByte_, {}).append(input), limit);
  if (!stream_ && wrapper_ == ZlibWrapper::kZlibOrNone && input.size() == 1) {
    firstByte_ = input;
    return alloc.buffer(0);
  }
  if (!stream_) begin(input);

  // One byte more than the limit shows that it has been passed.
  const auto most = static_cast<int32_t>(std::min<int64_t>(limit, INT32_MAX - 1) + 1);
  ByteBuf out = alloc.buffer(std::min(most, kFirstRoom), most);
  setZlibInput(*stream_, input);
  while (!finished_ || (concatenated_ && stream_->avail_in > 0)) {
    if (std::exchange(finished_, false)) {
      // What follows a bare stream may refer back into it, as WebSocket messages do. Copying the window out and in
      // again would let a peer buy 64 KiB of work with two bytes.
      check(*stream_, wrapper_ == ZlibWrapper::kNone ? inflateResetKeep(stream_.get()) : inflateReset(stream_.get()));
    }
    if (!out.isWritable()) out.ensureWritable(std::min(most - out.readableBytes(), out.readableBytes()));
    step(out, out.writableBytes());
    if (out.readableBytes() == most) return std::nullopt;
    if (stream_->avail_in == 0 && stream_->avail_out > 0) break;
  }
  return out;
}

void Inflater::step(ByteBuf& out, int32_t room) {
  int result = intoBuffer(*stream_, out, room, [&] { return ::inflate(stream_.get(), Z_SYNC_FLUSH); });
  if (result == Z_NEED_DICT) {
    result = inflateSetDictionary(stream_.get(), zlibBytes(dictionary_), dictionary_.size());
    if (result != Z_OK) throw DecompressionException("cannot decompress: the dictionary is missing or wrong");
  }
  finished_ = result == Z_STREAM_END;
  // Z_BUF_ERROR only says that it needs more input.
  if (!finished_ && result != Z_BUF_ERROR) check(*stream_, result);
}

}  // namespace netty::internal
