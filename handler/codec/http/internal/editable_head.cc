#include "netty_cpp/handler/codec/http/internal/editable_head.h"

#include <utility>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"

namespace netty::internal {
namespace {

Ref<HttpMessage> copyOf(const HttpMessage& head) {
  if (const auto* full = head.as<FullHttpMessage>()) return *full->replace(full->content().slice()).as<HttpMessage>();
  Ref<HttpMessage> copy;
  if (const auto* request = head.as<HttpRequest>()) {
    copy = make<DefaultHttpRequest>(head.protocolVersion(), request->method(), request->uri());
  } else {
    copy = make<DefaultHttpResponse>(head.protocolVersion(), head.as<HttpResponse>()->status());
  }
  copy->headers() = head.headers();
  copy->setDecoderResult(head.decoderResult());
  return copy;
}

}  // namespace

HttpMessage& editableHead(Message& msg) {
  if (const auto* head = msg.as<HttpMessage>(); head->refCnt() > 1) msg = copyOf(*head);
  return *msg.as<HttpMessage>();
}

}  // namespace netty::internal
