// QuicServerCodecBuilder makes the handler of a server's datagram channel, which accepts connections.
//
//   b.channel<NioDatagramChannel>()
//       .handler(QuicServerCodecBuilder().sslContext(context).streamHandler(make<MyHandler>()).build())
//       .bind(443);
//
// A connection gets its handlers once its first packet has proved to be a handshake's. The limits are for each codec.
#pragma once

#include "netty_cpp/handler/codec/quic/internal/quic_child_settings.h"
#include "netty_cpp/handler/codec/quic/quic_codec_builder.h"

namespace netty {

// internal/quic_child_settings.h has the handlers, options and attributes of connections and streams.
class QuicServerCodecBuilder final : public QuicCodecBuilder<QuicServerCodecBuilder>,
                                     public internal::QuicChildSettingsApi<QuicServerCodecBuilder> {
 public:
  QuicServerCodecBuilder() : QuicCodecBuilder(true) {}

  // Past this many connections, 10,000 by default, a new client is refused.
  QuicServerCodecBuilder& maxConnections(int32_t count) {
    return set(options_.maxConnections, internal::checkAtLeast(1, count, "maxConnections"));
  }
  // Past this many handshakes under way, 1,024 by default, a new client is ignored until it tries again.
  QuicServerCodecBuilder& maxHandshakes(int32_t count) {
    return set(options_.maxHandshakes, internal::checkAtLeast(1, count, "maxHandshakes"));
  }
  // Past this many handshakes under way, 64 by default, a new client must first prove its address with a token of
  // QuicTokenHandler::signing(). So a flood from forged addresses holds no more than this.
  QuicServerCodecBuilder& maxUnvalidatedHandshakes(int32_t count) {
    return set(options_.maxUnvalidatedHandshakes, internal::checkAtLeast(0, count, "maxUnvalidatedHandshakes"));
  }
  // It is asked first, at any load. Null, the default, leaves tokens to the limit above.
  QuicServerCodecBuilder& tokenHandler(Ref<QuicTokenHandler> handler) {
    if (handler) internal::checkInRange(0, 1024, handler->maxTokenLength(), "maxTokenLength");
    return set(options_.tokenHandler, std::move(handler));
  }
  QuicServerCodecBuilder& connectionIdAddressGenerator(Ref<QuicConnectionIdGenerator> generator) {
    return set(options_.idGenerator, generator ? std::move(generator) : QuicConnectionIdGenerator::randomGenerator());
  }

  // The handler serves one channel. Throws IllegalStateException if there is no QuicSslContext, or neither a handler
  // nor a stream handler.
  Ref<ChannelHandler> build() const;
};

}  // namespace netty
