// QuicClientCodecBuilder makes the handler of a client's datagram channel. QuicChannel::newBootstrap() then connects.
//
//   b.channel<NioDatagramChannel>().handler(QuicClientCodecBuilder().sslContext(context).build()).bind(0);
#pragma once

#include "netty_cpp/handler/codec/quic/quic_channel_bootstrap.h"
#include "netty_cpp/handler/codec/quic/quic_codec_builder.h"

namespace netty {

class QuicClientCodecBuilder final : public QuicCodecBuilder<QuicClientCodecBuilder> {
 public:
  QuicClientCodecBuilder() : QuicCodecBuilder(false) {}

  // 1 by default, or 0x6b3343cf for version 2. A server takes both.
  QuicClientCodecBuilder& version(uint32_t version);

  // The handler serves one channel. Throws IllegalStateException if there is no QuicSslContext.
  Ref<ChannelHandler> build() const;
};

}  // namespace netty
