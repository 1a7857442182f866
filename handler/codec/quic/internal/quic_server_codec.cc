#include "netty_cpp/handler/codec/quic/internal/quic_server_codec.h"

#include <ngtcp2/ngtcp2_crypto.h>

#include <algorithm>
#include <array>

#include "netty_cpp/handler/codec/quic/internal/quic_connection_channel.h"
#include "netty_cpp/transport/bootstrap/internal/child_channels.h"
#include "netty_cpp/util/internal/octets.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kServerLogger("netty.QuicServerCodec");

}  // namespace

// An answer is never longer than the packet that has drawn it, so a forged address gains an attacker nothing. It is
// dropped if the socket is full.
template <class Write>
void QuicServerCodec::answer(const DatagramPacket& packet, Write write) {
  if (!makeRoom()) return;
  std::array<uint8_t, NGTCP2_MAX_UDP_PAYLOAD_SIZE> bytes;
  const ngtcp2_ssize size = write(bytes.data(), std::min<size_t>(bytes.size(), packet.content().readableBytes()));
  if (size <= 0) return;
  send(make<DatagramPacket>(Unpooled::copiedBuffer(textOfBytes(bytes.data(), size)), packet.sender(),
                            packet.recipient()));
}

void QuicServerCodec::receiveOtherVersion(const DatagramPacket& packet, const ngtcp2_version_cid& ids) {
  answer(packet, [&](uint8_t* into, size_t size) {
    constexpr uint32_t kVersions[] = {NGTCP2_PROTO_VER_V1, NGTCP2_PROTO_VER_V2};
    return ngtcp2_pkt_write_version_negotiation(into, size, 0x40, ids.scid, ids.scidlen, ids.dcid, ids.dcidlen,
                                                kVersions, std::size(kVersions));
  });
}

void QuicServerCodec::receiveStray(const DatagramPacket& packet, const ngtcp2_version_cid& ids) {
  const std::string_view bytes = packet.content().readableView();
  const bool hasShortHeader = (bytes.front() & 0x80) == 0;
  if (hasShortHeader) return sendStatelessReset(packet, textOfBytes(ids.dcid, ids.dcidlen));
  ngtcp2_pkt_hd header;
  if (ngtcp2_accept(&header, bytesOf(bytes), bytes.size()) != 0) return;
  try {
    receiveInitial(packet, header);
  } catch (...) {
    // The application's provider of TLS, generator of ids or handler of tokens has thrown, or memory has run out.
    kServerLogger.warn("A QUIC client at {} cannot be admitted: {}", packet.sender(), Throwable::current());
  }
}

// The reset is shorter than the packet, so two servers that reset each other come to an end.
void QuicServerCodec::sendStatelessReset(const DatagramPacket& packet, std::string_view id) {
  constexpr int32_t kShortest = 41, kLongest = 64;
  const int32_t length = std::min(packet.content().readableBytes() - 1, kLongest);
  if (length < kShortest) return;
  answer(packet, [&](uint8_t* into, size_t /*size*/) {
    ngtcp2_stateless_reset_token token;
    std::ranges::copy(routes().resetTokenOf(id), token.data);
    const std::string filler = randomBytes(length - sizeof(token.data));
    return ngtcp2_pkt_write_stateless_reset2(into, length, &token, bytesOf(filler), filler.size());
  });
}

void QuicServerCodec::receiveInitial(const DatagramPacket& packet, const ngtcp2_pkt_hd& header) {
  const std::optional<InetSocketAddress> client = packet.sender().as<InetSocketAddress>();
  if (!client) return;
  if (!takesConnections() || liveSessions() >= options().maxConnections) {
    return answer(packet, [&](uint8_t* into, size_t size) {
      return ngtcp2_crypto_write_connection_close(into, size, header.version, &header.scid, &header.dcid,
                                                  NGTCP2_CONNECTION_REFUSED, nullptr, 0);
    });
  }
  // A token that is not valid may be another server's, so the client is treated as one that has none.
  const QuicAdmission admission{header, validateToken(header, *client)};
  if (!admission.idBeforeRetry) {
    if (header.dcid.datalen < NGTCP2_MIN_INITIAL_DCIDLEN) return;
    if (options().tokenHandler && sendRetry(*options().tokenHandler, packet, header)) return;
    if (handshakes() >= options().maxUnvalidatedHandshakes)
      return void(sendRetry(*QuicTokenHandler::signing(), packet, header));
  }
  if (handshakes() < options().maxHandshakes) admit(packet, admission);
}

std::optional<ngtcp2_cid> QuicServerCodec::validateToken(const ngtcp2_pkt_hd& header,
                                                         const InetSocketAddress& client) const {
  if (header.tokenlen == 0) return std::nullopt;
  const std::string_view token = textOfBytes(header.token, header.tokenlen);
  for (const Ref<QuicTokenHandler>& tokens : {options().tokenHandler, QuicTokenHandler::signing()}) {
    if (!tokens || std::ssize(token) > tokens->maxTokenLength()) continue;
    const int32_t offset = tokens->validateToken(Unpooled::copiedBuffer(token), client);
    const int64_t idLength = std::ssize(token) - offset;
    if (offset >= 0 && idLength >= NGTCP2_MIN_INITIAL_DCIDLEN && idLength <= NGTCP2_MAX_CIDLEN)
      return idOfText(token.substr(offset));
  }
  return std::nullopt;
}

// False if the handler wants no token of this client.
bool QuicServerCodec::sendRetry(QuicTokenHandler& tokens, const DatagramPacket& packet, const ngtcp2_pkt_hd& header) {
  ByteBuf token = Unpooled::buffer(tokens.maxTokenLength(), tokens.maxTokenLength());
  const InetSocketAddress client = packet.sender().as<InetSocketAddress>().value();
  if (!tokens.writeToken(token, Unpooled::copiedBuffer(textOfId(header.dcid)), client)) return false;
  const std::string id = options().idGenerator->newId(options().connectionIdLength);
  const ngtcp2_cid next = idOfText(std::string_view(id).substr(0, NGTCP2_MAX_CIDLEN));
  answer(packet, [&](uint8_t* into, size_t size) {
    return ngtcp2_crypto_write_retry(into, size, header.version, &header.scid, &next, &header.dcid,
                                     bytesOf(token.readableView()), token.readableBytes());
  });
  return true;
}

// The application hears of the client only if the packet decrypts, and starts a handshake that can go on.
void QuicServerCodec::admit(const DatagramPacket& packet, const QuicAdmission& admission) {
  const auto channel = make<QuicConnectionChannel>(context().channel(), children_);
  children_->settings.applyTo(*channel);
  const auto connection =
      make<QuicConnection>(*this, *channel, QuicPath(packet.recipient(), packet.sender()), &admission);
  QuicSession& session = connection->session();
  session.receive(packet, now());
  if (const std::optional<QuicEnding>& ending = session.ending()) {
    kServerLogger.debug("A QUIC client at {} is not admitted: {}", packet.sender(), ending->cause);
    if (ending->needsRetry) sendRetry(*QuicTokenHandler::signing(), packet, admission.header);
    if (Ref<DatagramPacket> farewell = session.end(ending->farewell, now()); farewell && makeRoom())
      send(std::move(farewell));
    return;
  }
  add(*connection);
  channel->adopt(*connection);
  session.openLog();
  connection->sendSoon();
  registerChild(*channel, {}, children_->handler);
}

}  // namespace netty::internal
