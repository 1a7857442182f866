#include "netty_cpp/transport/epoll/domain_socket_channel.h"

namespace netty {

bool DomainSocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name != EpollChannelOption::kDomainSocketReadMode.name()) return DuplexChannelConfig::setOptionValue(name, value);
  setReadMode(EpollChannelOption::kDomainSocketReadMode.unwrap(value));
  return true;
}

Message DomainSocketChannelConfig::getOptionValue(std::string_view name) const {
  if (name != EpollChannelOption::kDomainSocketReadMode.name()) return DuplexChannelConfig::getOptionValue(name);
  return EpollChannelOption::kDomainSocketReadMode.wrap(readMode_);
}

DomainSocketChannelConfig& DomainSocketChannelConfig::setReadMode(DomainSocketReadMode mode) {
  readMode_ = mode;
  return *this;
}

}  // namespace netty
