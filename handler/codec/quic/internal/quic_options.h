// What the builders of a QUIC codec collect. The codec and its connections share one copy, which no longer changes.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "netty_cpp/handler/codec/quic/quic_connection_id_generator.h"
#include "netty_cpp/handler/codec/quic/quic_ssl_context_builder.h"
#include "netty_cpp/handler/codec/quic/quic_token_handler.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class QuicChannel;

enum class QuicCongestionControlAlgorithm : uint8_t { kReno, kCubic, kBbr };

namespace internal {

// Gives the value if QUIC's integers can hold it, and otherwise throws IllegalArgumentException.
inline int64_t checkVarint(int64_t value, const char* name) {
  if (value >= 0 && value < int64_t{1} << 62) return value;
  throw IllegalArgumentException(std::string(name) + " must be 0 to 2^62 - 1, not " + std::to_string(value));
}

struct QuicOptions {
  bool isServer = false;
  std::function<QuicSslEngine(QuicChannel&)> sslEngineProvider;
  QuicCongestionControlAlgorithm congestionControl = QuicCongestionControlAlgorithm::kCubic;
  Duration maxIdleTimeout = std::chrono::seconds(30);
  Duration handshakeTimeout = std::chrono::seconds(10);
  Duration maxAckDelay = std::chrono::milliseconds(25);
  int64_t maxData = 10 << 20;
  int64_t maxStreamDataBidiLocal = 1 << 20;
  int64_t maxStreamDataBidiRemote = 1 << 20;
  int64_t maxStreamDataUni = 1 << 20;
  int64_t maxStreamsBidi = 100;
  int64_t maxStreamsUni = 16;
  int32_t maxSendUdpPayloadSize = 1452;
  int32_t maxRecvUdpPayloadSize = 65'527;
  int32_t ackDelayExponent = 3;
  int32_t activeConnectionIdLimit = 4;
  int32_t connectionIdLength = 20;
  int32_t datagramRecvQueueLength = 0;  // It is zero without datagrams.
  int32_t datagramSendQueueLength = 0;
  uint32_t version = 1;
  bool activeMigration = true;
  Ref<QuicConnectionIdGenerator> idGenerator = QuicConnectionIdGenerator::randomGenerator();

  // The rest is for servers.
  Ref<QuicTokenHandler> tokenHandler;
  int32_t maxConnections = 10'000;
  int32_t maxHandshakes = 1024;
  int32_t maxUnvalidatedHandshakes = 64;
};

}  // namespace internal
}  // namespace netty
