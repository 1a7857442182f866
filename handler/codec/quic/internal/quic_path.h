// QuicPath, the two addresses of a connection, both as the library has them and as ngtcp2 does. It is a value.
#pragma once

#include <ngtcp2/ngtcp2.h>

#include <string_view>

#include "netty_cpp/util/internal/octets.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

class QuicPath {
 public:
  QuicPath(SocketAddress local, SocketAddress remote);
  explicit QuicPath(const ngtcp2_path& path);

  const SocketAddress& local() const { return local_; }
  const SocketAddress& remote() const { return remote_; }
  // It points into this object.
  ngtcp2_path native();

 private:
  SocketAddress local_;
  SocketAddress remote_;
  ngtcp2_sockaddr_union nativeLocal_;
  ngtcp2_sockaddr_union nativeRemote_;
};

inline std::string_view textOfBytes(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}
inline std::string_view textOfId(const ngtcp2_cid& id) { return textOfBytes(id.data, id.datalen); }
// The text has at most 20 bytes.
inline ngtcp2_cid idOfText(std::string_view text) {
  ngtcp2_cid id{};
  ngtcp2_cid_init(&id, bytesOf(text), text.size());
  return id;
}

}  // namespace netty::internal
