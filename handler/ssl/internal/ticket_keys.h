// TicketKeys, the keys of a server context's session tickets, and their use in the TLS library. Thread-safe.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"
#include "netty_cpp/handler/ssl/open_ssl_session_context.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class TicketKeys final : public OpenSslSessionContext {
 public:
  // Has the context's connections ask their NativeSslContext's keys.
  static void installIn(SSL_CTX* context);

  void setTicketKeys(std::vector<OpenSslSessionTicketKey> keys) override;

  struct Found {
    OpenSslSessionTicketKey key;
    bool isNewest;
  };
  // The key with this name or, for an empty name, the newest.
  std::optional<Found> find(std::string_view name,
                            std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now());

 private:
  Mutex mutex_;
  std::vector<OpenSslSessionTicketKey> keys_ ABSL_GUARDED_BY(mutex_);
  // When the newest key was made. It is unset unless the keys are the context's own.
  std::optional<std::chrono::steady_clock::time_point> made_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty::internal
