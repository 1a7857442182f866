// For handlers that edit a head on its way out. The writer may keep that message, and write it again or on another
// thread, so it must not change. Internal.
#pragma once

#include "netty_cpp/handler/codec/http/http_message.h"
#include "netty_cpp/transport/message.h"

namespace netty::internal {

// `msg` must be an HttpRequest or an HttpResponse. If it has other owners, a copy that shares its content takes its
// place.
HttpMessage& editableHead(Message& msg);

}  // namespace netty::internal
