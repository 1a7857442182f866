#include "netty_cpp/handler/codec/http/internal/http_answer_order.h"

#include "netty_cpp/handler/codec/http/http_chunked_input.h"
#include "netty_cpp/handler/codec/http/http_response.h"

namespace netty::internal {

void HttpAnswerOrder::notePartWritten(const Message& msg) {
  if (const auto* response = msg.as<HttpResponse>()) inInterim_ = response->status().isInterim();
  // An HttpChunkedInput has the end in it, and the ChunkedWriteHandler that unpacks it keeps later writes behind it.
  if (!inInterim_ && (msg.is<LastHttpContent>() || msg.is<HttpChunkedInput>())) --unfinished_;
}

}  // namespace netty::internal
