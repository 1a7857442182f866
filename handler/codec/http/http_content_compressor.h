// HttpContentCompressor compresses responses with gzip or deflate, as each request's Accept-Encoding allows. It goes
// after the codec, and before a ChunkedWriteHandler.
//
// A FullHttpResponse gets its new Content-Length; any other becomes chunked. It leaves alone a response that has no
// body or has a Content-Encoding, a 206, and HTTP/1.0. A FileRegion in a compressed body fails its write. The handler
// changes nothing in what it is given.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/message_to_message_codec.h"

namespace netty {

class HttpContentCompressor : public MessageToMessageCodec<HttpRequest, Message> {
 public:
  // The first three are as for ZlibEncoder. A FullHttpResponse that is shorter than the threshold is left alone.
  explicit HttpContentCompressor(int32_t compressionLevel = 6, int32_t windowBits = 15, int32_t memLevel = 8,
                                 int32_t contentSizeThreshold = 0);
  // Uses only these codings: StandardCompressionOptions::gzip(), deflate() or both.
  template <std::same_as<CompressionOptions>... More>
  HttpContentCompressor(int32_t contentSizeThreshold, const CompressionOptions& options, const More&... more)
      : HttpContentCompressor({options, more...}, contentSizeThreshold) {}
  template <std::same_as<CompressionOptions>... More>
  explicit HttpContentCompressor(const CompressionOptions& options, const More&... more)
      : HttpContentCompressor(0, options, more...) {}

  bool isSharable() const final { return false; }

 protected:
  // kGzip, kZlib for "deflate", or nothing. A coding that is not in use counts as nothing.
  virtual std::optional<ZlibWrapper> determineWrapper(std::string_view acceptEncoding);

  void decode(ChannelHandlerContext& ctx, HttpRequest& request, MessageList& out) override;
  void encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) override;

 private:
  HttpContentCompressor(std::initializer_list<CompressionOptions> codings, int32_t contentSizeThreshold);

  bool isWorthCompressing(const HttpResponse& response) const;
  Ref<HttpResponse> encodeHead(ChannelHandlerContext& ctx, HttpResponse& response);
  Message encodeBody(ChannelHandlerContext& ctx, Message& msg);

  std::optional<CompressionOptions> gzip_;
  std::optional<CompressionOptions> deflate_;
  const int32_t threshold_;
  std::deque<std::optional<ZlibWrapper>> unanswered_;
  std::optional<internal::Deflater> deflater_;  // During a compressed body.
};

}  // namespace netty
