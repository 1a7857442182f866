// HttpContentDecompressor inflates bodies whose Content-Encoding is gzip or deflate, and takes that header out. If the
// Transfer-Encoding names such a coding, it undoes that one instead. Such a message becomes chunked, unless it is a
// FullHttpMessage. The handler goes between the codec and an HttpObjectAggregator.
//
// It also inflates br, zstd and snappy if the program depends on their targets in //handler/codec/compression. Their
// windows may have 16 MiB each, and 128 MiB for all the streams of a connection.
//
// Content comes in pieces of at most 64 KiB, and only while the channel would read. A FullHttpMessage stays whole, and
// is inflated over several turns of the loop. decompressing_handler.h has the rules.
//
// A body that is corrupt, cut short or inflates to more than maxInflatedSize raises a DecompressionException. That
// message has no end, and all later ones are dropped, so close the connection.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/decompressing_handler.h"
#include "netty_cpp/handler/codec/http/full_http_message.h"

namespace netty {

class HttpContentDecompressor : public internal::DecompressingHandler {
 public:
  static constexpr int64_t kDefaultMaxInflatedSize = internal::kDefaultMaxInflatedSize;

  // Unless `strict`, "deflate" may also lack its zlib wrapper, as it does from some servers.
  explicit HttpContentDecompressor(bool strict = false, int64_t maxInflatedSize = kDefaultMaxInflatedSize);
  // Would be taken for `strict`.
  explicit HttpContentDecompressor(int32_t) = delete;

 private:
  void accept(ChannelHandlerContext& ctx, Message& msg) final;
  Message wrap(Message& source, ByteBuf piece, bool isLast) final;
  void begin(Channel& channel, HttpMessage& head);

  const bool strict_;
  const int64_t maxInflatedSize_;
  std::unique_ptr<internal::Decompressor> decompressor_;  // During a compressed body.
};

}  // namespace netty
