#include "netty_cpp/transport/resolver/dns/dns_query_lifecycle_observer.h"

namespace netty {
namespace {

class LoggingObserver final : public DnsQueryLifecycleObserver {
 public:
  LoggingObserver(const DnsQuestion& question, LogLevel level)
      : subject_(fmt::format("{} of {}", question.type().name(), question.name())), level_(level) {}

  void queryWritten(const InetSocketAddress& server) override { subject_ += " at " + server.toString(); }
  void queryCNAMEd(const DnsQuestion& cnameQuestion) override { log("an alias for " + cnameQuestion.name()); }
  void queryNoAnswer(DnsResponseCode code) override { log("no answer, " + code.toString()); }
  void queryFailed(const Throwable& cause) override { log(cause.toString()); }
  void querySucceed() override { log("answered"); }

 private:
  void log(const std::string& outcome) const {
    InternalLoggerFactory::getInstance("DnsNameResolver").log(level_, "{}: {}", subject_, outcome);
  }

  std::string subject_;
  const LogLevel level_;
};

}  // namespace

Ref<DnsQueryLifecycleObserver> LoggingDnsQueryLifeCycleObserverFactory::newDnsQueryLifecycleObserver(
    const DnsQuestion& question) {
  return make<LoggingObserver>(question, level_);
}

}  // namespace netty
