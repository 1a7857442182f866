// HttpRequestEncoder turns HttpRequest and HttpContent into bytes; http_object_encoder.h has the rules. A URI with no
// path gets "/". Set the Host header yourself.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/http_object_encoder.h"

namespace netty {

class HttpRequestEncoder : public HttpObjectEncoder {
 public:
  // A response passes, for another encoder.
  bool acceptOutboundMessage(const Message& msg) override;

 protected:
  void encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) override;
};

}  // namespace netty
