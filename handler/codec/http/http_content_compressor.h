// HttpContentCompressor compresses responses as each request's Accept-Encoding allows. It goes after the codec, and
// before a ChunkedWriteHandler. It has gzip and deflate, and also br, zstd and snappy if the program depends on their
// targets in //handler/codec/compression.
//
// A FullHttpResponse gets its new Content-Length; any other becomes chunked. It leaves alone a response that has no
// body or has a Content-Encoding, a 206, and HTTP/1.0. A FileRegion in a compressed body fails its write. The handler
// changes nothing in what it is given.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/compressor.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/internal/http_body_meter.h"
#include "netty_cpp/handler/codec/message_to_message_codec.h"

namespace netty {

class HttpContentCompressor : public MessageToMessageCodec<HttpRequest, Message> {
 public:
  // Uses each coding that the program has. The first three are for gzip and deflate, as for ZlibEncoder. A
  // FullHttpResponse that is shorter than the threshold is left alone.
  explicit HttpContentCompressor(int32_t compressionLevel = 6, int32_t windowBits = 15, int32_t memLevel = 8,
                                 int32_t contentSizeThreshold = 0);
  // These use only the codings that are given. With an empty list, they use each that the program has.
  HttpContentCompressor(int32_t contentSizeThreshold, std::vector<CompressionOptions> codings);
  template <std::derived_from<CompressionOptions>... More>
  HttpContentCompressor(int32_t contentSizeThreshold, const CompressionOptions& options, const More&... more)
      : HttpContentCompressor(contentSizeThreshold, std::vector<CompressionOptions>{options, more...}) {}
  template <std::derived_from<CompressionOptions>... More>
  explicit HttpContentCompressor(const CompressionOptions& options, const More&... more)
      : HttpContentCompressor(0, options, more...) {}

  bool isSharable() const final { return false; }

 protected:
  // The name of the coding with the highest weight, or nothing. Equal weights give br, zstd, snappy, gzip or deflate,
  // in that order. A coding that is not in use counts as nothing.
  virtual std::optional<std::string> determineEncoding(std::string_view acceptEncoding);
  // determineEncoding() asks this for the better of gzip and deflate: kGzip, kZlib for "deflate", or nothing.
  virtual std::optional<ZlibWrapper> determineWrapper(std::string_view acceptEncoding);

  void decode(ChannelHandlerContext& ctx, HttpRequest& request, MessageList& out) override;
  void encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) override;

 private:
  // Null unless the coding is in use.
  const CompressionOptions* find(std::string_view name) const;
  // 0 unless the coding is both in use and accepted.
  double weightOf(std::string_view name, std::string_view acceptEncoding) const;
  bool isWorthCompressing(const HttpResponse& response) const;
  Ref<HttpResponse> encodeHead(ChannelHandlerContext& ctx, HttpResponse& response);
  Message encodeBody(ChannelHandlerContext& ctx, Message& msg);

  const std::vector<CompressionOptions> codings_;
  const int32_t threshold_;
  std::deque<const CompressionOptions*> unanswered_;  // Each request's coding, or null.
  std::unique_ptr<internal::Compressor> compressor_;  // During a compressed body.
  internal::HttpBodyMeter meter_;                     // For the length that the compressed body no longer has.
};

}  // namespace netty
