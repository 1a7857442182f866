#include "netty_cpp/handler/codec/http/http_client_codec.h"

#include <utility>

#include "netty_cpp/handler/codec/http/internal/http_method_queue.h"

namespace netty {

class HttpClientCodec::Decoder final : public HttpResponseDecoder {
 public:
  Decoder(const HttpDecoderConfig& config, bool failOnMissingResponse, bool parseHttpAfterConnectRequest)
      : HttpResponseDecoder(config),
        failOnMissingResponse_(failOnMissingResponse),
        parseInTunnel_(parseHttpAfterConnectRequest) {}

  using HttpResponseDecoder::hasSwitchedProtocol;
  void expectResponseTo(const HttpMessage& request) { unanswered_.add(request); }
  void forgetLastRequest() { unanswered_.removeLast(); }

 private:
  Body bodyOf(const HttpMessage& message) override {
    const HttpResponseStatus& status = message.as<HttpResponse>()->status();
    if (status.isInterim()) return Body::kNone;
    const internal::HttpMethodKind request = unanswered_.poll();
    if (request == internal::HttpMethodKind::kConnect && status.codeClass() == HttpStatusClass::kSuccess) {
      return parseInTunnel_ ? Body::kNone : Body::kOtherProtocol;
    }
    const Body body = HttpResponseDecoder::bodyOf(message);
    return request == internal::HttpMethodKind::kHead && body != Body::kOtherProtocol ? Body::kNone : body;
  }

  Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) override {
    unanswered_.poll();
    return HttpResponseDecoder::createInvalidMessage(partial);
  }

  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    const bool wasInBody = isInBody();
    HttpResponseDecoder::decodeLast(ctx, in, out);
    const int64_t missing = unanswered_.size() + (wasInBody && out.isEmpty() ? 1 : 0);
    if (missing == 0 || !std::exchange(failOnMissingResponse_, false)) return;
    while (!out.isEmpty()) ctx.fireChannelRead(out.poll());
    ctx.fireExceptionCaught(PrematureChannelClosureException("the connection ended with " + std::to_string(missing) +
                                                             " response(s) missing or cut short"));
  }

  internal::HttpMethodQueue unanswered_;
  bool failOnMissingResponse_;
  const bool parseInTunnel_;
};

class HttpClientCodec::Encoder final : public HttpRequestEncoder {
 public:
  explicit Encoder(Decoder& decoder) : decoder_(decoder) {}

 private:
  void encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) override {
    const bool isRequest = parts.message.is<HttpRequest>();
    // First, since encoding may write it, and a handler that hears of that may write the next.
    if (isRequest) decoder_.expectResponseTo(parts.message);
    try {
      HttpRequestEncoder::encodeMessage(ctx, parts, out);
    } catch (...) {
      // Nothing has been written, so no other request has come in between.
      if (isRequest) decoder_.forgetLastRequest();
      throw;
    }
  }

  bool hasSwitchedProtocol() const override { return decoder_.hasSwitchedProtocol(); }

  Decoder& decoder_;  // The codec owns both.
};

HttpClientCodec::HttpClientCodec(const HttpDecoderConfig& config, bool failOnMissingResponse,
                                 bool parseHttpAfterConnectRequest) {
  const auto decoder = make<Decoder>(config, failOnMissingResponse, parseHttpAfterConnectRequest);
  init(decoder, make<Encoder>(*decoder));
}

}  // namespace netty
