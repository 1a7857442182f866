// ReloadableSslContext, an SslContext whose certificates and settings can be replaced while it serves.
//
//   auto tls = make<ReloadableSslContext>([] { return SslContextBuilder::forServer("chain.pem", "key.pem").build(); });
//   tls->reload();
//
// Counted and thread-safe. A handler keeps the context that was current when the handler was made.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "netty_cpp/handler/ssl/ssl_context.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class ReloadableSslContext final : public SslContext, private OpenSslSessionContext {
 public:
  // `load` is called now and by each reload(), one call at a time, and must not use this object. A PemSource reads its
  // file when it is made, so make the sources inside `load`.
  explicit ReloadableSslContext(std::function<Ref<SslContext>()> load);

  // If `load` throws, so does this, and the old context goes on serving. It reads files, so call it off the loops,
  // which do not wait for it.
  void reload();

  bool isClient() const override { return current()->isClient(); }
  using SslContext::newHandler;
  Ref<SslHandler> newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) override;
  // The ticket keys that are set here hold for the later contexts too.
  OpenSslSessionContext& sessionContext() override { return *this; }

 private:
  void setTicketKeys(std::vector<OpenSslSessionTicketKey> keys) override;
  Ref<SslContext> current() const;

  internal::Mutex loadMutex_;
  const std::function<Ref<SslContext>()> load_;
  mutable internal::Mutex mutex_;
  Ref<SslContext> current_ ABSL_GUARDED_BY(mutex_);
  std::optional<std::vector<OpenSslSessionTicketKey>> ticketKeys_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty
