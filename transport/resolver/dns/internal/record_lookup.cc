#include "netty_cpp/transport/resolver/dns/internal/record_lookup.h"

#include <algorithm>
#include <optional>

#include "netty_cpp/handler/codec/dns/dns_record_codec.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/resolver/dns/dns_exceptions.h"
#include "netty_cpp/util/ascii_string.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr int32_t kMaxAliases = 16;

bool hasAuthority(const DnsResponse& response, DnsRecordType type) {
  return std::ranges::any_of(response.records(DnsSection::kAuthority),
                             [&](const auto& each) { return each->type() == type; });
}

// A server that does not recurse names other servers instead, which says nothing about the name.
bool isReferral(const DnsResponse& response) {
  return !response.isAuthoritativeAnswer() && !hasAuthority(response, DnsRecordType::kSoa) &&
         hasAuthority(response, DnsRecordType::kNs);
}

class RecordLookup final : public ReferenceCounted {
 public:
  RecordLookup(NameServers& servers, Ref<DnsQuestion> question, std::function<void(DnsAnswer)> done)
      : servers_(servers),
        question_(std::move(question)),
        done_(std::move(done)),
        queriesLeft_(servers.settings().maxQueriesPerResolve) {}

  // The provider and the observers are the user's code, and may throw.
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (...) {
      finish({.kind = DnsAnswer::Kind::kNoResponse, .cause = Throwable::current()});
    }
  }

  void askFirstServer() {
    stream_ = servers_->settings().servers->nameServerAddressStream(question_->name());
    serversLeft_ = stream_->size();
    askNextServer(
        {.kind = DnsAnswer::Kind::kServerFault, .cause = IllegalStateException("maxQueriesPerResolve is used up")});
  }

 private:
  void askNextServer(DnsAnswer otherwise) {
    if (serversLeft_-- == 0 || queriesLeft_-- == 0) return finish(std::move(otherwise));
    const InetSocketAddress server = stream_->next();
    const auto& observers = servers_->settings().observers;
    observer_ = observers ? observers->newDnsQueryLifecycleObserver(*question_) : nullptr;
    if (!observer_) observer_ = make<DnsQueryLifecycleObserver>();
    observer_->queryWritten(server);
    servers_->query(server, question_).addListener([self = Ref(*this), server](const Future<Ref<DnsResponse>>& done) {
      self->attempt([&] {
        done.isSuccess() ? self->read(*done.get(), server)
                         : self->serverFailed(DnsAnswer::Kind::kNoResponse, done.cause());
      });
    });
  }

  void serverFailed(DnsAnswer::Kind kind, const Throwable& cause) {
    observer_->queryFailed(cause);
    askNextServer({.kind = kind, .cause = cause});
  }

  void read(const DnsResponse& response, const InetSocketAddress& server) {
    const auto unusable = [&](const char* reason) {
      serverFailed(DnsAnswer::Kind::kServerFault, DnsNameResolverException(server, question_, reason));
    };
    if (response.code() != DnsResponseCode::kNoerror) {
      observer_->queryNoAnswer(response.code());
      const Throwable cause = DnsErrorCauseException(response.code());
      if (response.code() == DnsResponseCode::kNxdomain) return finish({.cause = cause});
      return askNextServer({.kind = DnsAnswer::Kind::kServerFault, .cause = cause});
    }
    if (response.isTruncated()) return unusable("the response is cut short");

    // Only records that the chain of aliases leads to are believed.
    std::string name = question_->name();
    DnsMessage::Records records;
    while ((records = recordsOf(response, name, question_->type())).empty()) {
      const DnsMessage::Records aliases = recordsOf(response, name, DnsRecordType::kCname);
      if (aliases.empty()) break;
      if (++aliases_ > kMaxAliases) return unusable("the aliases form a loop, or too long a chain");
      ByteBuf target = aliases.front().cast<DnsRawRecord>().content().slice();
      name = DnsRecordDecoder::decodeName(target);
    }
    if (!records.empty()) {
      observer_->querySucceed();
      return finish({.kind = DnsAnswer::Kind::kFound, .records = std::move(records), .ttl = ttl_});
    }
    // After an alias, only an SOA record shows that the server has looked at the target too.
    if (name != question_->name() && !hasAuthority(response, DnsRecordType::kSoa)) {
      question_ = make<DnsQuestion>(name, question_->type(), question_->dnsClass());
      observer_->queryCNAMEd(*question_);
      return askFirstServer();
    }
    if (isReferral(response)) return unusable("the server does not recurse, and referred to others");
    observer_->queryNoAnswer(response.code());
    finish({});
  }

  // It also lowers ttl_ to that of the records.
  DnsMessage::Records recordsOf(const DnsResponse& response, std::string_view name, DnsRecordType type) {
    DnsMessage::Records records;
    for (const Ref<DnsRecord>& record : response.records(DnsSection::kAnswer)) {
      if (record->type() != type && type != DnsRecordType::kAny) continue;
      if (record->dnsClass() != question_->dnsClass() && question_->dnsClass() != DnsRecord::kClassAny) continue;
      if (!AsciiString::contentEqualsIgnoreCase(record->name(), name)) continue;
      // RFC 2181 has a TTL with its top bit set count as 0.
      ttl_ = std::min(ttl_, record->timeToLive() > INT32_MAX ? 0 : record->timeToLive());
      records.push_back(record);
    }
    return records;
  }

  void finish(DnsAnswer answer) {
    if (const auto done = std::exchange(done_, nullptr)) done(std::move(answer));
  }

  const Ref<NameServers> servers_;
  Ref<DnsQuestion> question_;
  std::function<void(DnsAnswer)> done_;
  std::optional<DnsServerAddressStream> stream_;
  Ref<DnsQueryLifecycleObserver> observer_;
  int64_t ttl_ = INT32_MAX;
  int32_t queriesLeft_;
  int32_t serversLeft_ = 0;
  int32_t aliases_ = 0;
};

}  // namespace

void lookUpRecords(NameServers& servers, Ref<DnsQuestion> question, std::function<void(DnsAnswer)> done) {
  const auto lookup = make<RecordLookup>(servers, std::move(question), std::move(done));
  lookup->attempt([&] { lookup->askFirstServer(); });
}

Throwable failureOf(std::string_view name, const DnsAnswer& answer) {
  return UnknownHostException(
      fmt::format("cannot resolve {}: {}", name, answer.cause ? answer.cause.what() : "it has no such record"),
      answer.cause);
}

}  // namespace netty::internal
