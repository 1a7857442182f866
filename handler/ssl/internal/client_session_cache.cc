#include "netty_cpp/handler/ssl/internal/client_session_cache.h"

#include <utility>

namespace netty::internal {

void ClientSessionCache::put(const std::string& server, Owned<SSL_SESSION> session) {
  const MutexLock lock(mutex_);
  eraseLocked(server);
  index_.emplace(server, oldestFirst_.insert(oldestFirst_.end(), {server, std::move(session), Clock::now()}));
  if (index_.size() > capacity_) eraseLocked(oldestFirst_.front().server);
}

Owned<SSL_SESSION> ClientSessionCache::take(const std::string& server, Clock::time_point now) {
  const MutexLock lock(mutex_);
  const auto found = index_.find(server);
  if (found == index_.end()) return nullptr;
  if (lifetime_ && now - found->second->kept > *lifetime_) {
    eraseLocked(server);
    return nullptr;
  }
  SSL_SESSION* session = found->second->session.get();
  SSL_SESSION_up_ref(session);
  // A TLS 1.3 ticket is for one connection, which gets a new one (RFC 8446, C.4).
  if (SSL_SESSION_get_protocol_version(session) >= TLS1_3_VERSION) eraseLocked(server);
  return Owned<SSL_SESSION>(session);
}

void ClientSessionCache::eraseLocked(const std::string& server) {
  if (const auto node = index_.extract(server)) oldestFirst_.erase(node.mapped());
}

}  // namespace netty::internal
