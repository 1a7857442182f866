// TrustCallback, the application's own verdict on a peer's certificate. See SslContextBuilder::trustCallback().
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "netty_cpp/concurrent/promise.h"

namespace netty {

// A value. The peer has proved that it holds the key of the first certificate.
struct TrustQuery {
  // In PEM: the verified path from the peer's certificate to a trusted one. With InsecureTrustManagerFactory it is what
  // the peer sent, and then nothing ties the later certificates to the first.
  std::vector<std::string> chain;
  std::string peerPrincipal;  // The first certificate's subject, as in "CN=example.com".
  std::string peerHost;       // As given to newHandler().
  std::string ocspResponse;   // What the server stapled, for a client with enableOcsp().
};

// It is called on the SslHandler's executor, so several calls may run at once, and it must not block. Any thread may
// complete `trusted`, at once or later. False, a failure or an exception fails the handshake. If the handshake ends
// first, as by its timeout, `trusted` is cancelled: so answer with trySuccess().
using TrustCallback = std::function<void(const TrustQuery& query, const Promise<bool>& trusted)>;

}  // namespace netty
