// CorsHandler lets pages of other origins call a server. It answers their preflight requests, and adds what it grants
// to the response to each other request. It goes after the codec, and before the handlers that answer.
//
//   pipeline.addLast(make<HttpServerCodec>(), make<CorsHandler>(config), make<MyHandler>());
//
// CORS only tells a browser what a page may read. A request from any origin still reaches later handlers, unless the
// config says shortCircuit(). The handler's own answers wait until the responses to earlier requests have been written
// through it, and the requests that they answer go no further. Make one for each channel.
#pragma once

#include <list>
#include <optional>
#include <vector>

#include "netty_cpp/handler/codec/http/cors/cors_config_builder.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/internal/answers_in_turn.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class CorsHandler : public internal::AnswersInTurn<ChannelDuplexHandler> {
 public:
  explicit CorsHandler(const CorsConfig& config) : CorsHandler({config}, config.isShortCircuit()) {}
  // The first config that names a request's origin decides.
  CorsHandler(std::vector<CorsConfig> configList, bool isShortCircuit);

  bool isSharable() const final { return false; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  // A request's origin, and the config that names it, if any.
  struct Caller {
    std::optional<AsciiString> origin;
    const CorsConfig* config = nullptr;
  };

  bool answersItself(const Message& msg) const final;
  void readInTurn(ChannelHandlerContext& ctx, Message&& msg) final;
  Caller callerOf(const HttpRequest& request) const;
  bool answers(const HttpRequest& request, const Caller& caller) const;
  void answer(ChannelHandlerContext& ctx, const HttpRequest& request, const Caller& caller);
  // False if the caller is granted nothing.
  bool grantOrigin(HttpHeaders& headers, const Caller& caller) const;

  const std::vector<CorsConfig> configs_;
  std::list<Caller> unanswered_;  // Oldest first.
  const bool isShortCircuit_;
  bool dropping_ = false;
  bool closing_ = false;
};

}  // namespace netty
