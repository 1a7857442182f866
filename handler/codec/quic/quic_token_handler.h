// QuicTokenHandler makes and checks the tokens by which a server learns that a client really is at its address
// (RFC 9000, section 8.1). Several loops may call one at once, and it must not use a channel.
#pragma once

#include <cstdint>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class QuicTokenHandler : public ReferenceCounted {
 public:
  // Has every client prove its address, at the cost of a round trip. Its tokens are signed with a secret of this
  // process, and are good for 10 s at one address and port.
  static Ref<QuicTokenHandler> signing();

  // Asked about each new client that has no valid token. It writes a token that ends with all of `dcid`, or returns
  // false to let the client in without one.
  virtual bool writeToken(ByteBuf& out, const ByteBuf& dcid, const InetSocketAddress& address) = 0;
  // Gives the offset at which the dcid starts in the token, or -1 if the token is not valid.
  virtual int32_t validateToken(const ByteBuf& token, const InetSocketAddress& address) = 0;
  // At most 1,024.
  virtual int32_t maxTokenLength() const = 0;
};

}  // namespace netty
