// QuicRoutes finds a codec's connection for a packet: by the connection id at the packet's start or, for a stateless
// reset, by the token at its end. For the codec's loop.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/handler/codec/quic/internal/quic_secrets.h"

namespace netty::internal {

class QuicConnection;

class QuicRoutes {
 public:
  static constexpr size_t kResetTokenSize = 16;

  // The routes to one connection.
  class Entries {
   public:
    Entries(QuicRoutes& routes, QuicConnection& connection) : routes_(routes), connection_(connection) {}
    Entries(const Entries&) = delete;
    ~Entries() { clear(); }

    // False if the key leads to a connection already.
    bool add(std::string_view key) {
      keys_.emplace_back(key);
      if (routes_.table_.emplace(keys_.back(), &connection_).second) return true;
      keys_.pop_back();
      return false;
    }
    void remove(std::string_view key) {
      if (std::erase(keys_, key) > 0) routes_.table_.erase(std::string(key));
    }
    void clear() {
      for (const std::string& key : keys_) routes_.table_.erase(key);
      keys_.clear();
    }
    const QuicRoutes& routes() const { return routes_; }

   private:
    QuicRoutes& routes_;
    QuicConnection& connection_;
    std::vector<std::string> keys_;
  };

  // An id is its own key. A token's key is longer than any id, so a peer cannot choose a token that hides an id.
  static std::string keyOfResetToken(std::string_view token) { return "reset token " + std::string(token); }

  QuicConnection* find(std::string_view key) const {
    const auto found = table_.find(absl::string_view(key.data(), key.size()));
    return found != table_.end() ? found->second : nullptr;
  }
  // The secret is this codec's alone. If two shared one, either could be made to reset the other's connections.
  QuicSigner::Signature resetTokenOf(std::string_view id) const { return signer_.sign(id); }

 private:
  absl::flat_hash_map<std::string, QuicConnection*> table_;
  QuicSigner signer_;
};

}  // namespace netty::internal
