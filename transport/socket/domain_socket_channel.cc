#include "netty_cpp/transport/socket/domain_socket_channel.h"

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/os.h"

namespace netty {

bool DomainSocketChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name != UnixChannelOption::kDomainSocketReadMode.name()) return DuplexChannelConfig::setOptionValue(name, value);
  setReadMode(UnixChannelOption::kDomainSocketReadMode.unwrap(value));
  return true;
}

Message DomainSocketChannelConfig::getOptionValue(std::string_view name) const {
  if (name != UnixChannelOption::kDomainSocketReadMode.name()) return DuplexChannelConfig::getOptionValue(name);
  return UnixChannelOption::kDomainSocketReadMode.wrap(readMode_);
}

DomainSocketChannelConfig& DomainSocketChannelConfig::setReadMode(DomainSocketReadMode mode) {
  readMode_ = mode;
  return *this;
}

PeerCredentials DomainSocketChannel::peerCredentialsOf(const Channel& channel, const internal::Socket& socket) {
  if (channel.isOpen() && !channel.isActive()) throw NotYetConnectedException("the channel is not connected yet");
  return internal::os::peerCredentialsOf(socket);
}

}  // namespace netty
