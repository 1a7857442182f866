// HttpContentDecompressor inflates bodies whose Content-Encoding is gzip or deflate, and takes that header out. Such a
// message becomes chunked, unless it is a FullHttpMessage. It goes between the codec and an HttpObjectAggregator.
//
// A body that is corrupt, cut short or inflates to more than maxInflatedSize raises a DecompressionException. That
// message has no end, and all later ones are dropped, so close the connection.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/inflater.h"
#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"

namespace netty {

class HttpContentDecompressor : public MessageToMessageDecoder<HttpObject> {
 public:
  static constexpr int64_t kDefaultMaxInflatedSize = internal::kDefaultMaxInflatedSize;

  // Unless `strict`, "deflate" may also lack its zlib wrapper, as it does from some servers.
  explicit HttpContentDecompressor(bool strict = false, int64_t maxInflatedSize = kDefaultMaxInflatedSize);
  // Would be taken for `strict`.
  explicit HttpContentDecompressor(int32_t) = delete;

  bool isSharable() const final { return false; }

 protected:
  void decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) override;

 private:
  void begin(HttpMessage& head);
  ByteBuf inflate(ChannelHandlerContext& ctx, const HttpContent& content);

  const bool strict_;
  const int64_t maxInflatedSize_;
  int64_t allowance_ = 0;
  bool failed_ = false;
  std::optional<internal::Inflater> inflater_;  // During a compressed body.
};

}  // namespace netty
