#include "netty_cpp/handler/codec/http/http_response_decoder.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

using namespace internal::http;

void HttpResponseDecoder::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!failure_.is<IOException>()) failure_ = cause;
  ctx.fireExceptionCaught(cause);
}

void HttpResponseDecoder::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  bool endsInput = false;
  if (const auto* closed = event.as<SslCloseCompletionEvent>()) {
    sawCloseNotify_ = closed->isSuccess();
    endsInput = sawCloseNotify_ && !hasSwitchedProtocol();
    if (!failure_) failure_ = closed->cause();
  }
  HttpObjectDecoder::userEventTriggered(ctx, std::move(event));
  // No response can follow, and the server may keep TCP open until it has had our own close_notify.
  if (endsInput) ctx.close();
}

void HttpResponseDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  // An IOException ends the connection, even if it has overtaken input that an earlier handler held back.
  if (failure_ && !failure_.is<IOException>()) failure_ = {};
  HttpObjectDecoder::decode(ctx, in, out);
}

Throwable HttpResponseDecoder::causeOfCut(ChannelHandlerContext& ctx) const {
  if (sawCloseNotify_) return {};
  // A reset that a write meets first closes the channel, and tells only that write's promise.
  return failure_ || ctx.channel().isOpen() ? failure_ : ctx.channel().unsafe().firstWriteError();
}

Ref<HttpMessage> HttpResponseDecoder::createMessage(std::string_view line, Throwable& error) {
  // This is the line of most responses.
  if (line == "HTTP/1.1 200 OK") return make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  // Servers leave out the space before an empty reason, or add blanks. Neither can be misread.
  std::string_view rest = line;
  const auto takeWord = [&] {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    rest = trim(rest.substr(word.size()));
    return word;
  };
  const std::optional<HttpVersion> version = parseVersion(absl::AsciiStrToUpper(std::string(takeWord())), error);
  if (!version) return nullptr;
  const std::string_view digits = takeWord();
  const int64_t code = digits.size() == 3 ? parseUnsigned(digits).value_or(0) : 0;
  if (code < 100 || !isFieldText(rest)) {
    error = CorruptedFrameException(excerpt(line) + " is not a version, a three-digit status and a reason");
    return nullptr;
  }
  return make<DefaultHttpResponse>(*version, HttpResponseStatus::valueOf(static_cast<int32_t>(code), rest));
}

Ref<FullHttpMessage> HttpResponseDecoder::createInvalidMessage(const HttpMessage* partial) {
  if (partial == nullptr)
    return make<DefaultFullHttpResponse>(HttpVersion::kHttp10, HttpResponseStatus(999, "Unknown"));
  return make<DefaultFullHttpResponse>(partial->protocolVersion(), partial->as<HttpResponse>()->status());
}

HttpObjectDecoder::Body HttpResponseDecoder::bodyOf(const HttpMessage& message) {
  const HttpResponseStatus& status = message.as<HttpResponse>()->status();
  if (status == HttpResponseStatus::kSwitchingProtocols) {
    const auto names = [&](std::string_view protocol) {
      return message.headers().containsValue(HttpHeaderNames::kUpgrade, protocol, true);
    };
    return names("HTTP/1.1") || names("HTTP/1.0") ? Body::kNone : Body::kOtherProtocol;
  }
  return status.isContentAlwaysEmpty() ? Body::kNone : Body::kDeclaredOrUntilClose;
}

}  // namespace netty
