// What the handlers that answer a request themselves have in common. Internal.
#pragma once

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/transport/channel_handler_context.h"

namespace netty::internal {

// A response with no body.
Ref<FullHttpResponse> emptyResponse(const HttpResponseStatus& status);

// Whether the head says that a body follows. A client whose expectation is refused may or may not send that body, so
// the next bytes cannot be read either as the body or as a request, and the connection has to close.
bool declaresBody(const HttpMessage& request);

// Sends a refusal. With `close` it says so, and then closes gracefully.
void sendRefusal(ChannelHandlerContext& ctx, Message response, bool close);

// Drops a part of a request that has been refused, and is true at its end. If that is malformed, nothing more will be
// decoded and nobody else will hear of it, so it closes the connection once the refusal has been sent.
bool dropRefusedContent(ChannelHandlerContext& ctx, const HttpObject& part);

}  // namespace netty::internal
