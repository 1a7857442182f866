#include "netty_cpp/handler/codec/http/http_client_codec.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/internal/http_method_queue.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {
namespace {

// The last of them may be incomplete.
bool isOnlyBlankLines(std::string_view bytes) {
  using internal::http::kCrlf;
  while (bytes.starts_with(kCrlf)) bytes.remove_prefix(kCrlf.size());
  return kCrlf.starts_with(bytes);
}

}  // namespace

class HttpClientCodec::Decoder final : public HttpResponseDecoder {
 public:
  Decoder(const HttpDecoderConfig& config, bool failOnMissingResponse, bool parseHttpAfterConnectRequest)
      : HttpResponseDecoder(config),
        failOnMissingResponse_(failOnMissingResponse),
        parseInTunnel_(parseHttpAfterConnectRequest) {}

  using HttpResponseDecoder::hasSwitchedProtocol;

  // Closes the channel and throws if a response that nobody asked for has begun, which would pass for the answer.
  void expectResponseTo(ChannelHandlerContext& ctx, const HttpMessage& request) {
    if (unanswered_.size() == 0) {
      olderBytes_ = actualReadableBytes();
      if (isUnasked_ || (olderBytes_ > 0 && awaitsHead() && !isOnlyBlankLines(internalBuffer().readableView()))) {
        giveUp(ctx);
        throw EncoderException("the connection is closed, since the server has sent bytes that answer no request");
      }
    }
    hasAsked_ = true;
    unanswered_.add(request);
  }
  void forgetLastRequest() { unanswered_.removeLast(); }

 private:
  bool awaitsHead() const { return isBetweenMessages() || isInHead(); }

  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    // Each call consumes one blank line, so two bytes tell whether this one begins a response.
    if (unanswered_.size() == 0 && !isUnasked_ && awaitsHead() && !isOnlyBlankLines(in.readableView().substr(0, 2))) {
      isUnasked_ = true;
      if (hasAsked_) ctx.close();  // What has come, such as a 408, is still passed on.
    }
    const int32_t before = in.readableBytes();
    HttpResponseDecoder::decode(ctx, in, out);
    olderBytes_ = std::max(0, olderBytes_ - (before - in.readableBytes()));
    if (!out.isEmpty() && isBetweenMessages()) endResponse(ctx, in.readableView());
  }

  // The end has yet to be passed on, so a close here keeps its reader from using the connection again.
  void endResponse(ChannelHandlerContext& ctx, std::string_view rest) {
    const bool wasUnasked = std::exchange(isUnasked_, false);
    if (unanswered_.size() > 0) rest = rest.substr(0, olderBytes_);
    if (hasAsked_ && (wasUnasked || !isOnlyBlankLines(rest))) giveUp(ctx);
  }

  Body bodyOf(const HttpMessage& message) override {
    const HttpResponseStatus& status = message.as<HttpResponse>()->status();
    if (status.isInterim()) return Body::kNone;
    const internal::HttpMethodKind request = unanswered_.poll();
    if (request == internal::HttpMethodKind::kConnect && status.codeClass() == HttpStatusClass::kSuccess) {
      return parseInTunnel_ ? Body::kNone : Body::kOtherProtocol;
    }
    // After an upgrade to TLS, the request gets a second response.
    if (status == HttpResponseStatus::kSwitchingProtocols && unanswered_.size() == 0) hasAsked_ = false;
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
  int32_t olderBytes_ = 0;  // Unread bytes that came before any of the unanswered requests was written.
  bool hasAsked_ = false;   // Until then the codec is only a decoder, whose requests may be sent in another way.
  bool isUnasked_ = false;  // The present response began while no request was unanswered.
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
    if (isRequest) decoder_.expectResponseTo(ctx, parts.message);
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
