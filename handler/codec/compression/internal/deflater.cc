#include "netty_cpp/handler/codec/compression/internal/deflater.h"

#include <algorithm>
#include <string>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/zlib_calls.h"

namespace netty::internal {
namespace {

void checkDeflate(const z_stream& stream, int result) {
  if (result != Z_OK) throw CompressionException("cannot compress: " + zlibError(stream, result));
}

}  // namespace

void Deflater::End::operator()(z_stream* stream) const {
  deflateEnd(stream);
  delete stream;
}

Deflater::Deflater(const CompressionOptions& options, std::string_view dictionary) : stream_(new z_stream()) {
  checkDeflate(*stream_, deflateInit2(stream_.get(), options.compressionLevel(), Z_DEFLATED,
                                      zlibWindowBits(options.wrapper(), options.windowBits()), options.memLevel(),
                                      Z_DEFAULT_STRATEGY));
  if (!dictionary.empty())
    checkDeflate(*stream_, deflateSetDictionary(stream_.get(), zlibBytes(dictionary), dictionary.size()));
}

ByteBuf Deflater::compress(ByteBufAllocator& alloc, std::string_view input) { return run(alloc, input, Z_SYNC_FLUSH); }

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
  if (result != Z_STREAM_END && result != Z_BUF_ERROR) checkDeflate(*stream_, result);
  return out;
}

}  // namespace netty::internal
