#include <memory>

#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/compression/zlib_encoder.h"

namespace netty {

ZlibDecoder::ZlibDecoder(ZlibWrapper wrapper, bool decompressConcatenated, int32_t maxAllocation)
    : StreamDecoder(std::make_unique<internal::Inflater>(wrapper, decompressConcatenated), maxAllocation) {}

ZlibDecoder::ZlibDecoder(std::string_view dictionary, int32_t maxAllocation)
    : StreamDecoder(std::make_unique<internal::Inflater>(ZlibWrapper::kZlib, false, dictionary), maxAllocation) {}

ZlibEncoder::ZlibEncoder(ZlibWrapper wrapper, int32_t compressionLevel, int32_t windowBits, int32_t memLevel)
    : ClosableStreamEncoder(
          std::make_unique<internal::Deflater>(CompressionOptions(wrapper, compressionLevel, windowBits, memLevel))) {}

ZlibEncoder::ZlibEncoder(int32_t compressionLevel, std::string_view dictionary)
    : ClosableStreamEncoder(
          std::make_unique<internal::Deflater>(CompressionOptions(ZlibWrapper::kZlib, compressionLevel), dictionary)) {}

}  // namespace netty
