#include "netty_cpp/handler/ssl/reloadable_ssl_context.h"

#include <utility>

namespace netty {

using internal::MutexLock;

ReloadableSslContext::ReloadableSslContext(std::function<Ref<SslContext>()> load) : load_(std::move(load)) {
  if (!load_) throw NullPointerException("a ReloadableSslContext needs a function that loads");
  reload();
}

void ReloadableSslContext::reload() {
  const MutexLock loading(loadMutex_);
  Ref<SslContext> other = load_();
  if (!other) throw NullPointerException("the function that loads an SslContext gave null");
  const MutexLock lock(mutex_);
  if (current_ && current_->isClient() != other->isClient()) {
    throw IllegalArgumentException("a reload cannot change between a client's context and a server's");
  }
  if (ticketKeys_) other->sessionContext().setTicketKeys(*ticketKeys_);
  std::swap(current_, other);  // The old context is dropped after the lock has been released.
}

Ref<SslContext> ReloadableSslContext::current() const {
  const MutexLock lock(mutex_);
  return current_;
}

Ref<SslHandler> ReloadableSslContext::newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) {
  return current()->newHandler(alloc, peerHost, peerPort);
}

void ReloadableSslContext::setTicketKeys(std::vector<OpenSslSessionTicketKey> keys) {
  const MutexLock lock(mutex_);
  current_->sessionContext().setTicketKeys(keys);
  ticketKeys_ = std::move(keys);
}

}  // namespace netty
