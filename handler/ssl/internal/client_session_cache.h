// ClientSessionCache, the newest session with each server, which OpenSSL leaves to clients to keep. Thread-safe.
#pragma once

#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"

namespace netty::internal {

class ClientSessionCache {
 public:
  explicit ClientSessionCache(size_t capacity) : capacity_(capacity) {}

  void put(const std::string& server, Owned<SSL_SESSION> session);
  // Null if there is none.
  Owned<SSL_SESSION> take(const std::string& server);

 private:
  using Entries = std::list<std::pair<std::string, Owned<SSL_SESSION>>>;

  void eraseLocked(const std::string& server);

  const size_t capacity_;
  std::mutex mutex_;
  Entries oldestFirst_;
  std::unordered_map<std::string, Entries::iterator> index_;
};

}  // namespace netty::internal
