// QuicCallbacks, the functions that ngtcp2 calls, each of which notes something in a QuicSession.
#pragma once

#include <ngtcp2/ngtcp2.h>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

struct QuicCallbacks {
  // The connection's user data must be its session.
  static const ngtcp2_callbacks& table();
  static void writeLog(void* session, uint32_t flags, const void* text, size_t size) noexcept;

 private:
  template <class Body>
  static int run(void* session, Body body) noexcept;
  static void addCrypto(ngtcp2_callbacks& on);
  static void addConnection(ngtcp2_callbacks& on);
  static void addPaths(ngtcp2_callbacks& on);
  static void addStreams(ngtcp2_callbacks& on);
};

}  // namespace netty::internal
