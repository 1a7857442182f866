// SslContext, the certificates, settings and sessions that many connections share. SslContextBuilder makes one.
//
//   ch.pipeline().addLast(server->newHandler(ch.alloc()));
//   ch.pipeline().addLast(client->newHandler(ch.alloc(), "example.com", 443));
//
// Counted and thread-safe. Its handlers keep it alive.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/ssl/open_ssl_session_context.h"
#include "netty_cpp/handler/ssl/ssl_handler.h"

namespace netty {

class SslContext : public ReferenceCounted {
 public:
  virtual bool isClient() const = 0;
  bool isServer() const { return !isClient(); }

  // `peerHost` is the name or the address that a server's certificate must have. A client sends a name by SNI, and
  // resumes its last session with the same host and port. One that checks names throws IllegalArgumentException if it
  // is given none. `alloc` must outlive the handler.
  virtual Ref<SslHandler> newHandler(ByteBufAllocator& alloc, std::string_view peerHost, int32_t peerPort) = 0;
  Ref<SslHandler> newHandler(ByteBufAllocator& alloc) { return newHandler(alloc, "", -1); }

  virtual OpenSslSessionContext& sessionContext() = 0;
};

}  // namespace netty
