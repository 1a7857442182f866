// HttpServerExpectContinueHandler answers "Expect: 100-continue" for a server that has no HttpObjectAggregator, and
// takes the header out. It goes after the codec. To refuse some requests, override acceptMessage(): a refused one goes
// no further and, if it declared a body, the refusal closes the connection. Either answer waits until the responses to
// earlier requests have been written through the handler.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_expectation_failed_event.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/internal/answers_in_turn.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

class HttpServerExpectContinueHandler : public internal::AnswersInTurn<ChannelInboundHandlerAdapter> {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 protected:
  // 100 Continue, or null to refuse.
  virtual Ref<FullHttpResponse> acceptMessage(HttpRequest& request);
  // 417 Expectation Failed.
  virtual Ref<FullHttpResponse> rejectResponse(HttpRequest& request);

 private:
  bool answersItself(const Message& msg) const final;
  void readInTurn(ChannelHandlerContext& ctx, Message&& msg) final;
  // False if the request has been refused.
  bool admit(ChannelHandlerContext& ctx, HttpRequest& request);

  bool dropping_ = false;
  bool closing_ = false;
};

}  // namespace netty
