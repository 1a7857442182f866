// Http3ServerConnectionHandler, the Http3ConnectionHandler of a server.
//
//   builder.handler([](QuicChannel& connection) {
//     connection.pipeline().addLast(make<Http3ServerConnectionHandler>([](QuicStreamChannel& stream) { ... }));
//   });
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http3/http3_connection_handler.h"

namespace netty {

class Http3ServerConnectionHandler final : public Http3ConnectionHandler {
 public:
  // The first is a sharable handler, or a callable that initializes each request stream. The control stream's handler
  // reads the client's Http3SettingsFrame and Http3GoAwayFrames. Headers are limited to 8,192 bytes unless the settings
  // have another limit, which may be 16 MiB at most.
  template <class H>
  explicit Http3ServerConnectionHandler(H requestStreamHandler,
                                        Ref<ChannelHandler> inboundControlStreamHandler = nullptr,
                                        UnknownStreamHandlerFactory unknownStreams = nullptr,
                                        const Ref<Http3SettingsFrame>& localSettings = nullptr)
      : Http3ConnectionHandler(required(internal::toHandler(std::move(requestStreamHandler))),
                               std::move(inboundControlStreamHandler), std::move(unknownStreams), localSettings) {}

  // The connection closes after this long without a request. It is 75 s by default, and zero lifts it. Call this before
  // the handler is added.
  void setIdleTimeout(Duration timeout);

 private:
  static Ref<ChannelHandler> required(Ref<ChannelHandler> handler);
};

}  // namespace netty
