// The keys with which a server seals its session tickets. Servers that have a key in common resume each other's
// sessions, if they also have the same certificate and ask the same of their clients.
//
//   context->sessionContext().setTicketKeys({newest, previous});
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

// A value. Whoever learns the two keys can pose as any client, and can read recorded TLS 1.2 traffic.
class OpenSslSessionTicketKey {
 public:
  // Takes raw bytes: 16 for the name, and 16 or 32 for each key. Throws IllegalArgumentException for other sizes.
  OpenSslSessionTicketKey(std::string name, std::string hmacKey, std::string aesKey);
  // A random name, and random keys of 32 bytes.
  static OpenSslSessionTicketKey generate();

  const std::string& name() const { return name_; }
  const std::string& hmacKey() const { return hmacKey_; }
  const std::string& aesKey() const { return aesKey_; }

 private:
  std::string name_;
  std::string hmacKey_;
  std::string aesKey_;
};

// It is part of its SslContext, and lives as long. Any thread may use it at any time.
class OpenSslSessionContext {
 public:
  // The first key seals new tickets, and each key opens them. With none, as at first, the context makes a key of its
  // own every two days. A client has no use for keys.
  virtual void setTicketKeys(std::vector<OpenSslSessionTicketKey> keys) = 0;

 protected:
  ~OpenSslSessionContext() = default;
};

}  // namespace netty
