// ClientSessionCache, the newest session with each server, which OpenSSL leaves to clients to keep. Thread-safe.
#pragma once

#include <list>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class ClientSessionCache {
 public:
  explicit ClientSessionCache(size_t capacity) : capacity_(capacity) {}

  void put(const std::string& server, Owned<SSL_SESSION> session);
  // Null if there is none.
  Owned<SSL_SESSION> take(const std::string& server);

 private:
  using Entries = std::list<std::pair<std::string, Owned<SSL_SESSION>>>;

  void eraseLocked(const std::string& server) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t capacity_;
  Mutex mutex_;
  Entries oldestFirst_ ABSL_GUARDED_BY(mutex_);  // A list, because the index holds iterators into it.
  absl::flat_hash_map<std::string, Entries::iterator> index_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
