// Answers GET /plaintext with "Hello, World!", and streams the body of POST /echo back. It sees only HttpObjects, so it
// does not depend on what carries them.
#pragma once

#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/metrics/prometheus_exporter.h"

namespace example {

class HelloHandler : public netty::SimpleChannelInboundHandler<netty::HttpObject> {
 public:
  // With `metrics`, which must outlive it, it serves GET /metrics too.
  explicit HelloHandler(const netty::PrometheusExporter* metrics = nullptr) : metrics_(metrics) {}

  void channelRead0(netty::ChannelHandlerContext& ctx, netty::HttpObject& msg) override;
  void channelReadComplete(netty::ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(netty::ChannelHandlerContext& ctx) override;
  void userEventTriggered(netty::ChannelHandlerContext& ctx, netty::Message event) override;
  void exceptionCaught(netty::ChannelHandlerContext& ctx, const netty::Throwable& cause) override;

 private:
  enum class State { kIdle, kAnswerAtEnd, kEchoHeld, kEchoing, kClosing };

  void begin(netty::ChannelHandlerContext& ctx, const netty::HttpRequest& request);
  void consume(netty::ChannelHandlerContext& ctx, netty::HttpContent& content);
  void startEcho(netty::ChannelHandlerContext& ctx);
  void refuse(netty::ChannelHandlerContext& ctx, std::string_view reason,
              const netty::HttpResponseStatus& status = netty::HttpResponseStatus::kBadRequest);
  void closeAfterReplies(netty::ChannelHandlerContext& ctx);

  const netty::PrometheusExporter* const metrics_;
  State state_ = State::kIdle;
  // The response waits for the request's end, or an echo for the end of a read, so that a fault can still get its 400.
  netty::Ref<netty::HttpResponse> response_;
  std::vector<netty::Ref<netty::HttpContent>> held_;
};

// Adds the codec and the handlers of an HTTP/1.1 connection, with a HelloHandler last.
void serveHttp1(netty::ChannelPipeline& pipeline, const netty::PrometheusExporter* metrics = nullptr);

}  // namespace example
