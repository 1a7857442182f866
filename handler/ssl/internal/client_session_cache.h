// ClientSessionCache, the newest session with each server, which OpenSSL leaves to clients to keep. Thread-safe.
#pragma once

#include <chrono>
#include <list>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class ClientSessionCache {
 public:
  using Clock = std::chrono::steady_clock;

  // An OpenSSL client offers a session for as long as the server allows, so the cache applies the client's own
  // lifetime.
  ClientSessionCache(size_t capacity, std::optional<Clock::duration> lifetime)
      : capacity_(capacity), lifetime_(lifetime) {}

  void put(const std::string& server, Owned<SSL_SESSION> session);
  // Null if there is none, or if the session has outlived the lifetime.
  Owned<SSL_SESSION> take(const std::string& server, Clock::time_point now = Clock::now());

 private:
  struct Entry {
    std::string server;
    Owned<SSL_SESSION> session;
    Clock::time_point kept;
  };
  using Entries = std::list<Entry>;

  void eraseLocked(const std::string& server) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t capacity_;
  const std::optional<Clock::duration> lifetime_;
  Mutex mutex_;
  Entries oldestFirst_ ABSL_GUARDED_BY(mutex_);  // A list, because the index holds iterators into it.
  absl::flat_hash_map<std::string, Entries::iterator> index_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
