#include "netty_cpp/handler/codec/compression/deflater.h"

#include <algorithm>
#include <string>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/zlib_calls.h"

namespace netty::internal {
namespace {

void checkRange(int32_t value, int32_t least, int32_t most, const std::string& name) {
  if (value >= least && value <= most) return;
  throw IllegalArgumentException(name + " must be " + std::to_string(least) + " to " + std::to_string(most) + ", not " +
                                 std::to_string(value));
}

void check(const z_stream& stream, int result) {
  if (result != Z_OK) throw CompressionException("cannot compress: " + zlibError(stream, result));
}

}  // namespace

const DeflateOptions& DeflateOptions::checked() const {
  checkRange(level, 0, 9, "compressionLevel");
  checkRange(windowBits, 9, 15, "windowBits");
  checkRange(memLevel, 1, 9, "memLevel");
  return *this;
}

void Deflater::End::operator()(z_stream* stream) const {
  deflateEnd(stream);
  delete stream;
}

Deflater::Deflater(ZlibWrapper wrapper, const DeflateOptions& options, std::string_view dictionary)
    : stream_(new z_stream()) {
  if (wrapper == ZlibWrapper::kZlibOrNone) throw IllegalArgumentException("kZlibOrNone is for decoding only");
  options.checked();
  check(*stream_, deflateInit2(stream_.get(), options.level, Z_DEFLATED, zlibWindowBits(wrapper, options.windowBits),
                               options.memLevel, Z_DEFAULT_STRATEGY));
  if (!dictionary.empty())
    check(*stream_, deflateSetDictionary(stream_.get(), zlibBytes(dictionary), dictionary.size()));
}

ByteBuf Deflater::deflate(ByteBufAllocator& alloc, std::string_view input) { return run(alloc, input, Z_SYNC_FLUSH); }

ByteBuf Deflater::finish(ByteBufAllocator& alloc, std::string_view input) { return run(alloc, input, Z_FINISH); }

ByteBuf Deflater::run(ByteBufAllocator& alloc, std::string_view input, int flush) {
  // With less room than this, zlib repeats its flush marker.
  constexpr int32_t kLeastRoom = 64;
  ByteBuf out = alloc.buffer(static_cast<int32_t>(input.size() / 2) + kLeastRoom);
  setZlibInput(*stream_, input);
  int result = Z_OK;
  do {
    out.ensureWritable(std::max(kLeastRoom, out.readableBytes() / 2));
    result = intoBuffer(*stream_, out, out.writableBytes(), [&] { return ::deflate(stream_.get(), flush); });
  } while (result == Z_OK && stream_->avail_out == 0);
  // Z_BUF_ERROR only says that there was nothing more to do.
  if (result != Z_STREAM_END && result != Z_BUF_ERROR) check(*stream_, result);
  return out;
}

}  // namespace netty::internal
