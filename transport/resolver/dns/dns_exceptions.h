// What the UnknownHostException of a DnsNameResolver may have as its cause.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/dns/dns_record.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

// A server gave no usable response to a question.
class DnsNameResolverException : public RuntimeException {
 public:
  DnsNameResolverException(const InetSocketAddress& remoteAddress, Ref<DnsQuestion> question,
                           const std::string& message, Throwable cause = {})
      : RuntimeException("asking " + remoteAddress.toString() + " for " + std::string(question->type().name()) +
                             " of " + question->name() + ": " + message,
                         std::move(cause)),
        remoteAddress_(remoteAddress),
        question_(std::move(question)) {}

  const InetSocketAddress& remoteAddress() const { return remoteAddress_; }
  const DnsQuestion& question() const { return *question_; }

 private:
  InetSocketAddress remoteAddress_;
  Ref<DnsQuestion> question_;
};

class DnsNameResolverTimeoutException : public DnsNameResolverException, public internal::TimedOut {
 public:
  using DnsNameResolverException::DnsNameResolverException;
};

// A server answered with an error, such as NXDomain or ServFail.
class DnsErrorCauseException : public RuntimeException {
 public:
  explicit DnsErrorCauseException(DnsResponseCode code)
      : RuntimeException("the name server answered " + code.toString()), code_(code) {}

  DnsResponseCode getCode() const { return code_; }

 private:
  DnsResponseCode code_;
};

}  // namespace netty
