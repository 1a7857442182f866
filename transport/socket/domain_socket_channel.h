// DomainSocketChannel, a connection over a Unix domain socket. Its addresses are DomainSocketAddresses.
//
// Besides bytes and file regions it writes FileDescriptors, each with one byte, as Netty does. The peer gets a copy
// as a FileDescriptor message if it reads in DomainSocketReadMode::kFileDescriptors; otherwise the system drops it, and
// the byte is read as data. Any thread may call anything.
#pragma once

#include <atomic>

#include "netty_cpp/transport/socket/duplex_channel.h"
#include "netty_cpp/transport/unix/file_descriptor.h"
#include "netty_cpp/transport/unix/peer_credentials.h"
#include "netty_cpp/transport/unix/unix_channel_option.h"

namespace netty {

class DomainSocketChannelConfig : public DuplexChannelConfig {
 public:
  using DuplexChannelConfig::DuplexChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // kBytes by default. In the other mode, bytes that come without a descriptor are still read, one at a time.
  DomainSocketReadMode getReadMode() const { return readMode_; }
  DomainSocketChannelConfig& setReadMode(DomainSocketReadMode mode);

 private:
  std::atomic<DomainSocketReadMode> readMode_ = DomainSocketReadMode::kBytes;
};

class DomainSocketChannel : public virtual DuplexChannel {
 public:
  DomainSocketChannelConfig& config() override = 0;
  // Throws NotYetConnectedException, or ChannelException once the channel is closed.
  virtual PeerCredentials peerCredentials() = 0;

 protected:
  static PeerCredentials peerCredentialsOf(const Channel& channel, const internal::Socket& socket);
};

}  // namespace netty
