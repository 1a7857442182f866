#include "netty_cpp/transport/resolver/dns/internal/name_servers.h"

#include "netty_cpp/transport/resolver/dns/dns_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// A provider may name other servers for each domain, so only so many clients are kept for later.
constexpr size_t kMaxKeptClients = 16;

}  // namespace

Future<Ref<DnsResponse>> NameServers::query(const InetSocketAddress& server, const Ref<DnsQuestion>& question) {
  if (isClosed_ || open_ == kMaxOpenQuestions) {
    const std::string reason =
        isClosed_ ? "the resolver was closed" : fmt::format("{} questions are open already", open_);
    return settings_->loop->newFailedFuture<Ref<DnsResponse>>(DnsNameResolverException(server, question, reason));
  }
  const Key key(server, settings_->sharesChannel ? 0 : ++asked_);
  if (!clients_.contains(key)) clients_.emplace(key, Entry{make<NameServerClient>(settings_, server)});
  Entry& entry = clients_.at(key);
  ++entry.open;
  ++open_;
  try {
    return Ref(entry.client)->query(question).addListener([self = Ref(*this), key](const auto&) {
      self->questionEnded(key);
    });
  } catch (...) {
    questionEnded(key);
    throw;
  }
}

void NameServers::questionEnded(const Key& key) {
  --open_;
  const auto found = clients_.find(key);
  if (found == clients_.end()) return;
  if (--found->second.open == 0 && (key.second != 0 || clients_.size() > kMaxKeptClients)) clients_.erase(found);
}

void NameServers::close() {
  isClosed_ = true;
  for (const auto& [key, entry] : std::exchange(clients_, {})) entry.client->close();
}

}  // namespace netty::internal
