// The limits of an HTTP decoder. Each size is in bytes and must be positive. Line endings do not count.
//
//   make<HttpServerCodec>(HttpDecoderConfig{.maxHeaderSize = 32 * 1024})
#pragma once

#include <chrono>
#include <cstdint>

#include "netty_cpp/handler/codec/http/http_headers_factory.h"
#include "netty_cpp/util/durations.h"

namespace netty {

struct HttpDecoderConfig {
  // The request or status line, and the line that opens a chunk. Past it: TooLongHttpLineException.
  int32_t maxInitialLineLength = 4096;
  // All the headers of a message, and again all of its trailers. Past it: TooLongHttpHeaderException.
  int32_t maxHeaderSize = 8192;
  // A longer body or chunk comes as several HttpContent.
  int32_t maxChunkSize = 8192;
  // How long the head of a request may take from its first byte, not counting the time in which the channel does not
  // read. Zero lifts the limit. Past it: 408 from HttpServerCodec, or HttpHeadTimeoutException from HttpRequestDecoder.
  Duration requestHeadTimeout = std::chrono::seconds(60);
  // If set, these make the headers and the trailers of each message. What their rules throw fails the message.
  Ref<HttpHeadersFactory> headersFactory = nullptr;
  Ref<HttpHeadersFactory> trailersFactory = nullptr;
};

}  // namespace netty
