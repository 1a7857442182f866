// HttpClientCodec: an HttpRequestEncoder and an HttpResponseDecoder that match each response to its request. The answer
// to HEAD has no body, and after a 101 or a successful CONNECT, bytes pass through as they are.
//
// Bytes that answer no request close the channel, and never become part of a later answer. If they are behind a
// response, they are dropped, and the close comes before its LastHttpContent. On an idle connection, what has come of
// them is passed on. Before its first request the codec passes any response on, and closes only if that request is
// written in the middle of one.
//
//   ch.pipeline().addLast(make<HttpClientCodec>(), make<HttpObjectAggregator>(1 << 20), make<MyHandler>());
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http/http_client_upgrade_handler.h"
#include "netty_cpp/handler/codec/http/http_request_encoder.h"
#include "netty_cpp/handler/codec/http/http_response_decoder.h"
#include "netty_cpp/transport/combined_channel_duplex_handler.h"

namespace netty {

class HttpClientCodec : public CombinedChannelDuplexHandler<HttpResponseDecoder, HttpRequestEncoder>,
                        public HttpClientUpgradeHandler::SourceCodec {
 public:
  // With `failOnMissingResponse`, a connection that closes before every request has had all of its response fires
  // PrematureChannelClosureException, ahead of channelInactive(). With `parseHttpAfterConnectRequest`, the codec goes
  // on speaking HTTP inside a tunnel.
  explicit HttpClientCodec(const HttpDecoderConfig& config = {}, bool failOnMissingResponse = false,
                           bool parseHttpAfterConnectRequest = false);
  HttpClientCodec(int32_t maxInitialLineLength, int32_t maxHeaderSize, int32_t maxChunkSize,
                  bool failOnMissingResponse = false)
      : HttpClientCodec(HttpDecoderConfig{maxInitialLineLength, maxHeaderSize, maxChunkSize}, failOnMissingResponse) {}

  void prepareUpgradeFrom(ChannelHandlerContext& ctx) override { removeOutboundHandler(); }
  void upgradeFrom(ChannelHandlerContext& ctx) override { ctx.pipeline().removeIfExists(*this); }

 private:
  class Decoder;
  class Encoder;
};

}  // namespace netty
