// What the HTTP/1.1 and HTTP/2 clients share: the flag --url, and a handler that prints a response's body as it comes.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/netty.h"

namespace example {

// Completes `status` at the end of the response.
netty::Ref<netty::ChannelHandler> newDownloadHandler(netty::Promise<int32_t> status);
// Waits for that. A status of 400 or more is an error; redirects are not followed.
void awaitDownload(const netty::Future<int32_t>& status);

struct Url {
  static Url fromFlag();

  netty::InetSocketAddress address() const { return server; }
  netty::Ref<netty::FullHttpRequest> newRequest() const;

  bool isSecure;
  std::string authority;
  std::string target;
  netty::InetSocketAddress server;
};

}  // namespace example
