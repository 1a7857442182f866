// NameServerClient puts questions to one name server. c-ares picks the IDs, matches the responses, repeats what was
// lost, and goes over to TCP after a truncated response. Internal, and for the resolver's loop.
//
// It holds channels, timers and itself only while a question is open, so any thread may drop an idle one.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/dns/dns_message.h"
#include "netty_cpp/transport/resolver/dns/internal/name_server_socket.h"
struct ares_channeldata;

namespace netty::internal {

class NameServerClient final : public ReferenceCounted {
 public:
  NameServerClient(std::shared_ptr<const DnsSettings> settings, InetSocketAddress server);
  ~NameServerClient() override;

  // Gives the response, whatever its code, or fails with DnsNameResolverException.
  Future<Ref<DnsResponse>> query(const Ref<DnsQuestion>& question);
  // Fails the open questions.
  void close();

 private:
  struct Callbacks;
  struct Exchange {
    NameServerClient& client;
    Ref<DnsQuestion> question;
    Promise<Ref<DnsResponse>> promise;
    int status = 0;
    std::string response = {};
  };
  struct Socket {
    Ref<NameServerSocket> handler;
    bool wantsRoom = false;
  };

  // Lets c-ares and the channels act on each other's news until there is none, and completes what has finished.
  void pump();
  void serve(int fd, Socket& socket);
  void complete(Exchange& exchange) const;
  void armRetryTimer();
  std::chrono::milliseconds firstRetryDelay() const;

  const std::shared_ptr<const DnsSettings> settings_;
  const InetSocketAddress server_;
  ares_channeldata* ares_ = nullptr;
  std::map<int, Socket> sockets_;  // An entry keeps its address while c-ares adds others.
  std::vector<std::unique_ptr<Exchange>> finished_;
  ScheduledFuture retryTimer_;
  Throwable lastSocketFailure_;
  // c-ares cannot drop a single question, so it may hold more than are still awaited.
  int32_t held_ = 0;
  int32_t awaited_ = 0;
  bool isPumping_ = false;
  bool hasNews_ = false;
  bool retryIsDue_ = false;
  bool isClosed_ = false;
};

}  // namespace netty::internal
