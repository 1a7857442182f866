// HttpServerCodec: an HttpRequestDecoder and an HttpResponseEncoder that match each response to its request, so that
// the answer to HEAD has no body. Answer requests in the order in which they came.
//
//   ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(), make<MyHandler>());
//
// While maxPipelinedRequests() are unanswered, or the channel is unwritable, it begins no further request and pauses
// reading. It goes on, in a later task, once neither holds. What follows a pipelined request for an upgrade waits
// for that request's answer in the same way, since it may not be HTTP.
//
// If a head takes longer than requestHeadTimeout, the codec answers 408 after the earlier responses and closes
// gracefully. Later handlers see only the close.
//
// A connection that has been idle for idleTimeout() is closed gracefully. It is idle while it reads, no request has
// begun or awaits its answer, and no write is queued. After a 101 or in a tunnel it is never idle.
//
// A final response to a request that still awaits "100 Continue" for its body is the connection's last: the codec adds
// "Connection: close" to it, and closes gracefully after its end.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http/http_request_decoder.h"
#include "netty_cpp/handler/codec/http/http_response_encoder.h"
#include "netty_cpp/handler/codec/http/http_server_upgrade_handler.h"
#include "netty_cpp/transport/combined_channel_duplex_handler.h"

namespace netty {

class HttpServerCodec : public CombinedChannelDuplexHandler<HttpRequestDecoder, HttpResponseEncoder>,
                        public HttpServerUpgradeHandler::SourceCodec {
 public:
  static constexpr int32_t kDefaultMaxPipelinedRequests = 128;

  explicit HttpServerCodec(const HttpDecoderConfig& config = {});
  HttpServerCodec(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize)
      : HttpServerCodec(HttpDecoderConfig{maxInitialLineLength, maxHeaderSize, maxChunkSize}) {}

  // Set it before the codec is added.
  void setMaxPipelinedRequests(int32_t count);
  int32_t maxPipelinedRequests() const;
  // Set it before the codec is added. It is 75 s by default, and zero lifts it. The close may come a fifth later.
  void setIdleTimeout(Duration timeout);
  Duration idleTimeout() const;

  void upgradeFrom(ChannelHandlerContext& ctx) override { ctx.pipeline().removeIfExists(*this); }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  class Decoder;
  class Encoder;

  Decoder& decoder() const;
};

}  // namespace netty
