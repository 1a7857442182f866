// ZlibDecoder decompresses the inbound bytes. What follows the end of the stream is dropped.
//
// Corrupt data, or one inbound buffer that inflates to more than maxAllocation bytes, raises a DecompressionException.
// All later input is dropped, so close the channel.
//
// The stream as a whole has no limit. Each inbound buffer is inflated at once into one buffer, up to about
// 1,000 times as large: turning autoRead off stops the next read, but holds back nothing of this one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/inflater.h"

namespace netty {

class ZlibDecoder : public ByteToMessageDecoder {
 public:
  static constexpr int32_t kDefaultMaxAllocation = internal::kDefaultMaxInflatedSize;

  explicit ZlibDecoder(ZlibWrapper wrapper = ZlibWrapper::kZlib, int32_t maxAllocation = kDefaultMaxAllocation)
      : ZlibDecoder(wrapper, false, maxAllocation) {}
  // With `decompressConcatenated`, one gzip stream may follow another.
  ZlibDecoder(ZlibWrapper wrapper, bool decompressConcatenated, int32_t maxAllocation = kDefaultMaxAllocation)
      : ZlibDecoder({wrapper, decompressConcatenated}, maxAllocation) {}
  // For kZlib with a preset dictionary.
  explicit ZlibDecoder(std::string_view dictionary, int32_t maxAllocation = kDefaultMaxAllocation)
      : ZlibDecoder({ZlibWrapper::kZlib, false, dictionary}, maxAllocation) {}

  // The stream has ended, or failed.
  bool isClosed() const { return !inflater_ || inflater_->isFinished(); }

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  ZlibDecoder(internal::Inflater inflater, int32_t maxAllocation);

  std::optional<internal::Inflater> inflater_;  // Until it fails.
  const int32_t maxAllocation_;
};

using JdkZlibDecoder = ZlibDecoder;

}  // namespace netty
