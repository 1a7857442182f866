// Http3, the functions that set HTTP/3 up and open its requests. Any thread may call them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http3/http3_client_connection_handler.h"
#include "netty_cpp/handler/codec/http3/http3_server_connection_handler.h"
#include "netty_cpp/handler/codec/quic/quic_client_codec_builder.h"
#include "netty_cpp/handler/codec/quic/quic_server_codec_builder.h"
#include "netty_cpp/transport/channel_initializer.h"

namespace netty {

// Gives a client's stream the codec of HTTP/3, and then the subclass's handlers. See ChannelInitializer for the rules.
class Http3RequestStreamInitializer : public ChannelInitializer<QuicStreamChannel> {
 protected:
  virtual void initRequestStream(QuicStreamChannel& stream) = 0;

 private:
  void initChannel(QuicStreamChannel& stream) final;
};

struct Http3 {
  static std::vector<std::string> supportedApplicationProtocols() { return {"h3"}; }
  // The defaults of QUIC's builders suit HTTP/3.
  static QuicServerCodecBuilder newQuicServerCodecBuilder() { return {}; }
  static QuicClientCodecBuilder newQuicClientCodecBuilder() { return {}; }

  // The handler may also be an Http3RequestStreamInitializer, or a callable that initializes the channel. These throw
  // IllegalStateException if the connection is open and has no Http3ClientConnectionHandler.
  template <class H>
  static QuicStreamChannelBootstrap newRequestStreamBootstrap(QuicChannel& connection, H&& handler) {
    return bootstrapFor(connection, internal::toHandler(std::forward<H>(handler)));
  }
  template <class H>
  static Future<Ref<QuicStreamChannel>> newRequestStream(QuicChannel& connection, H&& handler) {
    return newRequestStreamBootstrap(connection, std::forward<H>(handler)).create();
  }

  // It takes Http3GoAwayFrames. It is null until the connection is active, and after it has closed.
  static Ref<QuicStreamChannel> getLocalControlStream(Channel& connection);

 private:
  static QuicStreamChannelBootstrap bootstrapFor(QuicChannel& connection, Ref<ChannelHandler> handler);
};

}  // namespace netty
