#include "netty_cpp/tests/handler/http/http_probe.h"

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty::test {
namespace {

std::string describe(const HttpHeaders& headers) {
  std::string text;
  for (const auto [name, value] : headers) text.append("|").append(name).append(": ").append(value);
  return text;
}

std::string describe(const HttpObject& object) {
  std::string text;
  if (const auto* head = object.as<HttpMessage>()) text += "<" + head->toString() + describe(head->headers()) + ">";
  if (const auto* content = object.as<HttpContent>()) text += content->content().readableView();
  if (const auto* last = object.as<LastHttpContent>()) text += "$" + describe(last->trailingHeaders());
  if (const Throwable& cause = object.decoderResult().cause()) text += "!" + internal::simpleTypeName(cause.type());
  return text;
}

class Narrator final : public ChannelInboundHandlerAdapter {
 public:
  explicit Narrator(std::shared_ptr<std::string> words) : words_(std::move(words)) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    *words_ += msg.is<HttpObject>() ? describe(*msg.as<HttpObject>()) : "{" + textOf(msg) + "}";
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    const auto* step = event.as<HttpClientUpgradeHandler::UpgradeEvent>();
    constexpr const char* kSteps[] = {"issued", "successful", "rejected"};
    *words_ += "(" + (step != nullptr ? kSteps[static_cast<int>(*step)] : event.toString()) + ")";
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    *words_ += "[" + internal::simpleTypeName(cause.type()) + "]";
  }

 private:
  const std::shared_ptr<std::string> words_;
};

}  // namespace

void HttpProbe::setUp(std::initializer_list<Ref<ChannelHandler>> handlers) {
  for (const Ref<ChannelHandler>& handler : handlers) pipeline().addLast(handler);
  pipeline().addLast(make<Narrator>(words_));
}

std::string HttpProbe::feed(std::string_view bytes, size_t piece) {
  for (; !bytes.empty() && isOpen(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
    writeInbound(bytesOf(bytes.substr(0, piece)));
  }
  return take();
}

std::string HttpProbe::end() {
  finish();
  return take();
}

std::string HttpProbe::sent() {
  std::string bytes;
  while (const Message msg = readOutbound()) bytes += msg.is<ByteBuf>() ? textOf(msg) : "{other}";
  return bytes;
}

std::string HttpProbe::send(Message msg) {
  writeOutbound(std::move(msg));
  return sent();
}

ByteBuf bytesOf(std::string_view text) { return Unpooled::copiedBuffer(text); }

Ref<FullHttpRequest> requestOf(const HttpMethod& method, std::string_view uri) {
  return make<DefaultFullHttpRequest>(HttpVersion::kHttp11, method, uri);
}

Ref<FullHttpResponse> responseOf(std::string_view body, int32_t code) {
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::valueOf(code), bytesOf(body));
  HttpUtil::setContentLength(*response, std::ssize(body));
  return response;
}

Ref<HttpResponse> chunkedHead() {
  auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
  HttpUtil::setTransferEncodingChunked(*head, true);
  return head;
}

}  // namespace netty::test
