// QuicServerCodec, the QuicCodec that admits clients. It answers a packet of no connection without keeping anything,
// unless that packet starts a handshake: with the versions that it speaks, a Retry, a refusal or a stateless reset.
#pragma once

#include <memory>
#include <optional>

#include "netty_cpp/handler/codec/quic/internal/quic_child_settings.h"
#include "netty_cpp/handler/codec/quic/internal/quic_codec.h"

namespace netty::internal {

class QuicServerCodec final : public QuicCodec {
 public:
  QuicServerCodec(std::shared_ptr<const QuicOptions> options, std::shared_ptr<const QuicChildSettings> children)
      : QuicCodec(std::move(options)), children_(std::move(children)) {}

 private:
  void receiveStray(const DatagramPacket& packet, const ngtcp2_version_cid& ids) override;
  void receiveOtherVersion(const DatagramPacket& packet, const ngtcp2_version_cid& ids) override;

  void receiveInitial(const DatagramPacket& packet, const ngtcp2_pkt_hd& header);
  std::optional<ngtcp2_cid> validateToken(const ngtcp2_pkt_hd& header, const InetSocketAddress& client) const;
  bool sendRetry(QuicTokenHandler& tokens, const DatagramPacket& packet, const ngtcp2_pkt_hd& header);
  void sendStatelessReset(const DatagramPacket& packet, std::string_view id);
  void admit(const DatagramPacket& packet, const QuicAdmission& admission);
  // `write(into, size)` gives the answer's length, or an error.
  template <class Write>
  void answer(const DatagramPacket& packet, Write write);

  const std::shared_ptr<const QuicChildSettings> children_;
};

}  // namespace netty::internal
