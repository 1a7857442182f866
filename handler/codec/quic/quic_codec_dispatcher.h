// QuicCodecDispatcher lets several loops serve one UDP port. Bind one datagram channel on each loop with SO_REUSEPORT,
// and give them all the same dispatcher. The kernel picks a channel by a packet's addresses, so a client that has moved
// may reach the wrong one. The dispatcher puts each channel's number into its connections' ids, and passes such a
// packet to the right loop. It is sharable, and serves up to 65,536 channels.
#pragma once

#include <cstdint>
#include <vector>

#include "netty_cpp/handler/codec/quic/quic_connection_id_generator.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class QuicCodecDispatcher : public ChannelInboundHandlerAdapter {
 public:
  // 10 to 20 bytes, of which the number takes two.
  explicit QuicCodecDispatcher(int32_t localConnectionIdLength = 20);
  ~QuicCodecDispatcher() override;

  bool isSharable() const final { return true; }
  // It adds a handler of its own for the channel, calls initChannel(), and removes itself.
  void handlerAdded(ChannelHandlerContext& ctx) final;

 protected:
  // Adds a server's codec that has this localConnectionIdLength() and connectionIdAddressGenerator(). It runs on each
  // channel's loop.
  virtual void initChannel(Channel& channel, int32_t localConnectionIdLength,
                           Ref<QuicConnectionIdGenerator> idGenerator) = 0;

 private:
  class Router;

  Ref<ChannelHandlerContext> routerOf(size_t number) const;

  const int32_t idLength_;
  mutable internal::Mutex mutex_;
  std::vector<Ref<ChannelHandlerContext>> routers_ ABSL_GUARDED_BY(mutex_);  // By number. It is null once one has gone.
};

}  // namespace netty
