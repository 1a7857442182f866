// DnsQueryLifecycleObserver hears of one question to one server, for metrics or a log. It gets queryWritten(), and then
// one of the other calls, on the resolver's loop. What it throws fails the look-up. Both kinds of object are counted,
// and several loops may call a factory at once.
#pragma once

#include "netty_cpp/handler/codec/dns/dns_record.h"
#include "netty_cpp/util/internal_logger.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class DnsQueryLifecycleObserver : public ReferenceCounted {
 public:
  virtual void queryWritten(const InetSocketAddress& dnsServerAddress) {}
  // The response ended with an alias, for which the resolver asks next.
  virtual void queryCNAMEd(const DnsQuestion& cnameQuestion) {}
  virtual void queryNoAnswer(DnsResponseCode code) {}
  virtual void queryFailed(const Throwable& cause) {}
  virtual void querySucceed() {}
};

class DnsQueryLifecycleObserverFactory : public ReferenceCounted {
 public:
  // It may give null, to skip a question.
  virtual Ref<DnsQueryLifecycleObserver> newDnsQueryLifecycleObserver(const DnsQuestion& question) = 0;
};

// Logs one line for each question.
class LoggingDnsQueryLifeCycleObserverFactory final : public DnsQueryLifecycleObserverFactory {
 public:
  explicit LoggingDnsQueryLifeCycleObserverFactory(LogLevel level = LogLevel::kDebug) : level_(level) {}

  Ref<DnsQueryLifecycleObserver> newDnsQueryLifecycleObserver(const DnsQuestion& question) override;

 private:
  const LogLevel level_;
};

}  // namespace netty
