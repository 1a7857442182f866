// HttpResponseEncoder turns HttpResponse and HttpContent into bytes; http_object_encoder.h has the rules. A status that
// allows no body (1xx, 204, 205, 304) is sent without one. After a 101, bytes pass through as they are.
//
// It cannot know that a response answers HEAD or CONNECT, so a server normally uses HttpServerCodec instead. For the
// same reason it lets a response that has a Content-Length end without any body.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_object_encoder.h"
#include "netty_cpp/handler/codec/http/internal/http_method_queue.h"

namespace netty {

class HttpResponseEncoder : public HttpObjectEncoder {
 public:
  // A request passes, for another encoder.
  bool acceptOutboundMessage(const Message& msg) override;

 protected:
  void encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) override;
  bool hasSwitchedProtocol() const override { return switched_; }

 private:
  // Called once for each response that is not an interim one.
  virtual internal::HttpMethodKind takeRequest(ChannelHandlerContext& ctx) {
    return internal::HttpMethodKind::kUnknown;
  }

  bool switched_ = false;
};

}  // namespace netty
