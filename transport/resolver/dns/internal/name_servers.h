// NameServers holds one resolver's clients, and bounds its open questions. Internal, and for the resolver's loop.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/transport/resolver/dns/internal/name_server_client.h"

namespace netty::internal {

class NameServers final : public ReferenceCounted {
 public:
  static constexpr int32_t kMaxOpenQuestions = 4096;

  explicit NameServers(std::shared_ptr<const DnsSettings> settings) : settings_(std::move(settings)) {}

  const DnsSettings& settings() const { return *settings_; }
  // As NameServerClient::query().
  Future<Ref<DnsResponse>> query(const InetSocketAddress& server, const Ref<DnsQuestion>& question);
  // Fails the open questions, and all later ones.
  void close();

 private:
  // The number is 0 for a client that questions share.
  using Key = std::pair<SocketAddress, uint64_t>;
  struct Entry {
    Ref<NameServerClient> client;
    int32_t open = 0;
  };

  void questionEnded(const Key& key);

  const std::shared_ptr<const DnsSettings> settings_;
  absl::flat_hash_map<Key, Entry> clients_;
  uint64_t asked_ = 0;
  int32_t open_ = 0;
  bool isClosed_ = false;
};

}  // namespace netty::internal
