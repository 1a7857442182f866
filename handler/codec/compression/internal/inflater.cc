#include "netty_cpp/handler/codec/compression/internal/inflater.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/zlib_calls.h"

namespace netty::internal {
namespace {

// The method, the window's size and the check bits of RFC 1950.
bool isZlibHeader(uint8_t first, uint8_t second) {
  return (first & 0x8f) == Z_DEFLATED && (first * 256 + second) % 31 == 0;
}

// Archivers pad a gzip file with NULs, and scripts end their output with a line break. No gzip stream starts with
// either.
bool isPadding(uint8_t byte) { return byte == 0 || absl::ascii_isspace(byte); }

void checkInflate(const z_stream& stream, int result) {
  if (result != Z_OK) throw DecompressionException("cannot decompress: " + zlibError(stream, result));
}

}  // namespace

void Inflater::End::operator()(z_stream* stream) const {
  inflateEnd(stream);
  delete stream;
}

bool Inflater::begin(std::string_view& input, ByteBuf& out, int32_t room) {
  if (input.empty()) return false;
  if (wrapper_ == ZlibWrapper::kZlibOrNone) {
    if (!firstByte_ && input.size() == 1) {
      firstByte_ = std::exchange(input, {}).front();
      return false;
    }
    const bool hasHeader = firstByte_ ? isZlibHeader(*firstByte_, input[0]) : isZlibHeader(input[0], input[1]);
    wrapper_ = hasHeader ? ZlibWrapper::kZlib : ZlibWrapper::kNone;
  }
  stream_.reset(new z_stream());
  checkInflate(*stream_, inflateInit2(stream_.get(), zlibWindowBits(wrapper_, MAX_WBITS)));
  if (firstByte_) {
    setZlibInput(*stream_, {&*firstByte_, 1});
    step(out, room);  // No stream gives output for its first byte, so all of the room remains.
  }
  return true;
}

void Inflater::decompress(std::string_view& input, ByteBuf& out, int32_t room) {
  if (!stream_ && !begin(input, out, room)) return;
  const int32_t end = out.writerIndex() + room;
  setZlibInput(*stream_, input);
  while (out.writerIndex() < end && (!finished_ || (concatenated_ && stream_->avail_in > 0))) {
    if (finished_ && wrapper_ == ZlibWrapper::kGzip && isPadding(*stream_->next_in)) {
      ++stream_->next_in;
      --stream_->avail_in;
      continue;
    }
    if (std::exchange(finished_, false)) {
      // What follows a bare stream may refer back into it, as WebSocket messages do. Copying the window out and in
      // again would let a peer buy 64 KiB of work with two bytes.
      checkInflate(*stream_,
                   wrapper_ == ZlibWrapper::kNone ? inflateResetKeep(stream_.get()) : inflateReset(stream_.get()));
    }
    step(out, end - out.writerIndex());
    if (stream_->avail_in == 0) break;
  }
  input.remove_prefix(finished_ && !concatenated_ ? input.size() : input.size() - stream_->avail_in);
}

void Inflater::step(ByteBuf& out, int32_t room) {
  int result = intoBuffer(*stream_, out, room, [&] { return ::inflate(stream_.get(), Z_SYNC_FLUSH); });
  if (result == Z_NEED_DICT) {
    result = inflateSetDictionary(stream_.get(), zlibBytes(dictionary_), dictionary_.size());
    if (result != Z_OK) throw DecompressionException("cannot decompress: the dictionary is missing or wrong");
  }
  finished_ = result == Z_STREAM_END;
  // Z_BUF_ERROR only says that it needs more input.
  if (!finished_ && result != Z_BUF_ERROR) checkInflate(*stream_, result);
}

}  // namespace netty::internal
