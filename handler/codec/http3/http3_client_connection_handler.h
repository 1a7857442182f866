// Http3ClientConnectionHandler, the Http3ConnectionHandler of a client. Http3::newRequestStream() then opens requests.
// One that the server's GOAWAY rules out gets an Http3Exception with kH3RequestRejected, and may be sent again
// elsewhere.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http3/http3_connection_handler.h"

namespace netty {

class Http3ClientConnectionHandler final : public Http3ConnectionHandler {
 public:
  // The arguments are those of Http3ServerConnectionHandler.
  explicit Http3ClientConnectionHandler(Ref<ChannelHandler> inboundControlStreamHandler = nullptr,
                                        UnknownStreamHandlerFactory unknownStreams = nullptr,
                                        const Ref<Http3SettingsFrame>& localSettings = nullptr)
      : Http3ConnectionHandler(nullptr, std::move(inboundControlStreamHandler), std::move(unknownStreams),
                               localSettings) {}
};

}  // namespace netty
