// DatagramPacket, one datagram with its addresses. Counted; it owns its content.
//
//   ctx.writeAndFlush(make<DatagramPacket>(std::move(reply), request.sender()));
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class DatagramPacket final : public DefaultByteBufHolder {
 public:
  // A null recipient means the peer of a connected channel. A host name is not looked up.
  DatagramPacket(ByteBuf content, SocketAddress recipient, SocketAddress sender = {})
      : DefaultByteBufHolder(std::move(content)), recipient_(std::move(recipient)), sender_(std::move(sender)) {}

  // Of a packet that was read, the address that the channel is bound to.
  const SocketAddress& recipient() const { return recipient_; }
  const SocketAddress& sender() const { return sender_; }

  Ref<ByteBufHolder> replace(ByteBuf content) const override {
    return make<DatagramPacket>(std::move(content), recipient_, sender_);
  }
  std::string toString() const override {
    return "DatagramPacket(" + sender_.toString() + " => " + recipient_.toString() + ", " +
           std::to_string(content().readableBytes()) + "B)";
  }

 private:
  const SocketAddress recipient_;
  const SocketAddress sender_;
};

}  // namespace netty
