#include "netty_cpp/handler/codec/quic/internal/quic_callbacks.h"

#include <algorithm>

#include "netty_cpp/handler/codec/quic/internal/quic_log.h"
#include "netty_cpp/handler/codec/quic/internal/quic_session.h"
#include "netty_cpp/handler/codec/quic/internal/quic_tls.h"

namespace netty::internal {
namespace {

QuicTransportParameters parametersOf(const ngtcp2_transport_params& native) {
  const auto number = [](uint64_t value) { return static_cast<int64_t>(std::min<uint64_t>(value, INT64_MAX)); };
  return {.maxIdleTimeout = std::chrono::nanoseconds(number(native.max_idle_timeout)),
          .maxUdpPayloadSize = number(native.max_udp_payload_size),
          .initialMaxData = number(native.initial_max_data),
          .initialMaxStreamDataBidiLocal = number(native.initial_max_stream_data_bidi_local),
          .initialMaxStreamDataBidiRemote = number(native.initial_max_stream_data_bidi_remote),
          .initialMaxStreamDataUni = number(native.initial_max_stream_data_uni),
          .initialMaxStreamsBidi = number(native.initial_max_streams_bidi),
          .initialMaxStreamsUni = number(native.initial_max_streams_uni),
          .ackDelayExponent = number(native.ack_delay_exponent),
          .maxAckDelay = std::chrono::nanoseconds(number(native.max_ack_delay)),
          .disableActiveMigration = native.disable_active_migration != 0,
          .activeConnIdLimit = number(native.active_connection_id_limit),
          .maxDatagramFrameSize = number(native.max_datagram_frame_size)};
}

template <class Event>
Message pathEventOf(const ngtcp2_path& native) {
  const QuicPath path(native);
  return Event(path.local(), path.remote());
}

// But for a close, the user data is null only if there was no memory for the stream. The connection has failed then.
QuicStream& streamOf(void* userData) {
  return userData != nullptr ? *static_cast<QuicStream*>(userData) : throw std::bad_alloc();
}

}  // namespace

// Nothing may be thrown through ngtcp2, so an exception is kept, and fails the connection.
template <class Body>
int QuicCallbacks::run(void* session, Body body) noexcept {
  auto& self = *static_cast<QuicSession*>(session);
  try {
    body(self);
    return 0;
  } catch (...) {
    self.thrown_ = Throwable::current();
    return NGTCP2_ERR_CALLBACK_FAILURE;
  }
}

const ngtcp2_callbacks& QuicCallbacks::table() {
  static const ngtcp2_callbacks callbacks = [] {
    ngtcp2_callbacks on{};
    addCrypto(on);
    addConnection(on);
    addPaths(on);
    addStreams(on);
    return on;
  }();
  return callbacks;
}

void QuicCallbacks::writeLog(void* session, uint32_t /*flags*/, const void* text, size_t size) noexcept {
  run(session, [&](QuicSession& self) { self.log_->write({static_cast<const char*>(text), size}); });
}

void QuicCallbacks::addCrypto(ngtcp2_callbacks& on) {
  on.client_initial = ngtcp2_crypto_client_initial_cb;
  on.recv_client_initial = ngtcp2_crypto_recv_client_initial_cb;
  on.recv_crypto_data = ngtcp2_crypto_recv_crypto_data_cb;
  on.recv_retry = ngtcp2_crypto_recv_retry_cb;
  on.encrypt = ngtcp2_crypto_encrypt_cb;
  on.decrypt = ngtcp2_crypto_decrypt_cb;
  on.hp_mask = ngtcp2_crypto_hp_mask_cb;
  on.update_key = ngtcp2_crypto_update_key_cb;
  on.delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb;
  on.delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb;
  on.get_path_challenge_data2 = ngtcp2_crypto_get_path_challenge_data2_cb;
  on.version_negotiation = ngtcp2_crypto_version_negotiation_cb;
  // This callback cannot report a failure. ngtcp2 uses these bytes for nothing secret, so zeros are safe then.
  on.rand = [](uint8_t* into, size_t size, const ngtcp2_rand_ctx*) {
    try {
      fillRandomly(into, size);
    } catch (...) {
      std::fill_n(into, size, 0);
    }
  };
}

void QuicCallbacks::addConnection(ngtcp2_callbacks& on) {
  on.handshake_completed = [](ngtcp2_conn* connection, void* session) {
    return run(session, [connection](QuicSession& self) {
      if (!self.tls_->finishHandshake()) {
        ngtcp2_conn_set_tls_alert(connection, TLS1_AD_NO_APPLICATION_PROTOCOL);
        throw SSLHandshakeException("the peer has none of our application protocols");
      }
      self.peerParameters_ = parametersOf(*ngtcp2_conn_get_remote_transport_params(connection));
    });
  };
  on.recv_datagram = [](ngtcp2_conn*, uint32_t, const uint8_t* bytes, size_t size, void* session) {
    return run(session, [&](QuicSession& self) {
      PooledQueue<ByteBuf>& queue = self.receivedDatagrams_;
      if (std::cmp_greater_equal(queue.size(), self.options_.datagramRecvQueueLength)) queue.takeFront();
      queue.add(std::move(self.alloc_.buffer(static_cast<int32_t>(size)).writeBytes(textOfBytes(bytes, size))));
    });
  };
  on.recv_stateless_reset2 = [](ngtcp2_conn*, const ngtcp2_pkt_stateless_reset2*, void* session) {
    return run(session, [](QuicSession& self) { self.gotStatelessReset_ = true; });
  };
}

void QuicCallbacks::addPaths(ngtcp2_callbacks& on) {
  on.get_new_connection_id2 = [](ngtcp2_conn*, ngtcp2_cid* id, ngtcp2_stateless_reset_token* token, size_t,
                                 void* session) {
    return run(session, [&](QuicSession& self) {
      *id = self.newOwnId();
      std::ranges::copy(self.routes_.routes().resetTokenOf(textOfId(*id)), token->data);
    });
  };
  on.remove_connection_id = [](ngtcp2_conn*, const ngtcp2_cid* id, void* session) {
    return run(session, [id](QuicSession& self) { self.routes_.remove(textOfId(*id)); });
  };
  on.dcid_status2 = [](ngtcp2_conn*, ngtcp2_connection_id_status_type change, uint64_t, const ngtcp2_cid*,
                       const ngtcp2_stateless_reset_token* token, void* session) {
    return run(session, [&](QuicSession& self) {
      if (token == nullptr) return;
      const std::string key = QuicRoutes::keyOfResetToken(textOfBytes(token->data, sizeof(token->data)));
      change == NGTCP2_CONNECTION_ID_STATUS_TYPE_ACTIVATE ? void(self.routes_.add(key)) : self.routes_.remove(key);
    });
  };
  // ngtcp2 also probes a new path a second time, for its size, and the old one. Neither is news.
  on.begin_path_validation = [](ngtcp2_conn*, uint32_t, const ngtcp2_path* path, const ngtcp2_path* fallback,
                                void* session) {
    return run(session, [&](QuicSession& self) {
      const ngtcp2_path known = self.path_.native();
      if (fallback == nullptr || ngtcp2_path_eq(path, &known) != 0) return;
      self.pathEvents_.add(pathEventOf<QuicPathEvent::New>(*path));
    });
  };
  on.path_validation = [](ngtcp2_conn*, uint32_t, const ngtcp2_path* path, const ngtcp2_path*,
                          ngtcp2_path_validation_result result, void* session) {
    return run(session, [&](QuicSession& self) {
      if (result == NGTCP2_PATH_VALIDATION_RESULT_SUCCESS) {
        self.pathEvents_.add(pathEventOf<QuicPathEvent::Validated>(*path));
      } else if (result == NGTCP2_PATH_VALIDATION_RESULT_FAILURE) {
        self.pathEvents_.add(pathEventOf<QuicPathEvent::FailedValidation>(*path));
      }
    });
  };
}

void QuicCallbacks::addStreams(ngtcp2_callbacks& on) {
  on.stream_open = [](ngtcp2_conn*, int64_t id, void* session) {
    return run(session, [id](QuicSession& self) { self.streams_.peerOpened(id); });
  };
  on.recv_stream_data = [](ngtcp2_conn*, uint32_t flags, int64_t, uint64_t, const uint8_t* bytes, size_t size,
                           void* session, void* stream) {
    return run(session, [&](QuicSession& self) {
      self.streams_.dataArrived(streamOf(stream), textOfBytes(bytes, size), (flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0);
    });
  };
  on.acked_stream_data_offset = [](ngtcp2_conn*, int64_t, uint64_t, uint64_t size, void* session, void* stream) {
    return run(session,
               [&](QuicSession& self) { self.streams_.acknowledged(streamOf(stream), static_cast<int64_t>(size)); });
  };
  on.stream_reset = [](ngtcp2_conn*, int64_t, uint64_t, uint64_t error, void* session, void* stream) {
    return run(session,
               [&](QuicSession& self) { self.streams_.peerReset(streamOf(stream), static_cast<int64_t>(error)); });
  };
  on.stream_close = [](ngtcp2_conn*, uint32_t, int64_t, uint64_t, void* session, void* stream) {
    return run(session, [stream](QuicSession& self) {
      stream != nullptr ? self.streams_.closed(streamOf(stream)) : self.streams_.orphanClosed();
    });
  };
  on.extend_max_local_streams_bidi = on.extend_max_local_streams_uni = [](ngtcp2_conn*, uint64_t, void* session) {
    return run(session, [](QuicSession& self) { self.streamLimitGrew_ = true; });
  };
}

}  // namespace netty::internal
