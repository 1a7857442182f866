// HttpObjectAggregator joins a head and its content into one FullHttpRequest or FullHttpResponse, which has a
// Content-Length unless it has a transfer coding besides chunked. It goes after the codec, so that its own responses
// get encoded.
//
//   ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpObjectAggregator>(1 << 20), make<MyHandler>());
//
// It answers "Expect: 100-continue" with 100, another expectation with 417, and a request that is too long with 413. A
// refused request goes no further, and the body that it declared is dropped as it comes. If that request had an Expect
// header and a body, the refusal closes the connection, and all later input is dropped. A connection that closes in the
// middle of a message fires PrematureChannelClosureException.
//
// Its answers, and handleOversizedMessage(), wait until the responses to earlier requests have been written through it.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_expectation_failed_event.h"
#include "netty_cpp/handler/codec/http/internal/answers_in_turn.h"
#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"

namespace netty {

class HttpObjectAggregator : public internal::AnswersInTurn<MessageToMessageDecoder<HttpObject>> {
 public:
  explicit HttpObjectAggregator(int32_t maxContentLength, bool closeOnExpectationFailed = false);

  int32_t maxContentLength() const { return maxContentLength_; }

  bool isSharable() const final { return false; }
  void channelInactive(ChannelHandlerContext& ctx) override;

 protected:
  void decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) override;

  // Answers a request with 413, and closes unless it is keep-alive and was refused for its declared length. For a
  // response, it closes and throws TooLongHttpContentException. `oversized` is a FullHttpMessage if its body has begun.
  virtual void handleOversizedMessage(ChannelHandlerContext& ctx, HttpMessage& oversized);

  bool answersItself(const Message& msg) const override;
  // Adds `msg` to `out`, and counts a request as unanswered.
  void passOn(HttpObject& msg, MessageList& out);

  // Takes the next part of a message, and gives the whole once there is one.
  Ref<FullHttpMessage> aggregate(ChannelHandlerContext& ctx, HttpObject& part);
  // From a head until the end of its content.
  bool isInMessage() const { return current_ || dropping_; }
  // After a refusal that closes the connection, no request may be passed on.
  bool isClosing() const { return closing_; }

 private:
  Ref<FullHttpMessage> begin(ChannelHandlerContext& ctx, HttpMessage& head);
  Ref<FullHttpMessage> append(ChannelHandlerContext& ctx, HttpContent& content);
  Ref<FullHttpMessage> finish(const DecoderResult& result);
  bool exceedsLimit(const HttpContent& content) const;
  // False if the request has been refused.
  bool admit(ChannelHandlerContext& ctx, HttpRequest& request);
  void refuse(ChannelHandlerContext& ctx, const HttpResponseStatus& status, bool close);

  const int32_t maxContentLength_;
  const bool closeOnExpectationFailed_;
  bool dropping_ = false;
  bool closing_ = false;
  bool declaredTooLong_ = false;
  Ref<FullHttpMessage> current_;
  internal::Cumulation body_;
};

}  // namespace netty
