// DomainSocketChannel, a connection over a Unix domain socket. Its addresses are DomainSocketAddresses.
//
// Besides bytes and file regions it writes FileDescriptors, each with one byte, as Netty does. The peer gets a copy
// as a FileDescriptor message if it reads in DomainSocketReadMode::kFileDescriptors; otherwise the system drops it, and
// the byte is read as data. Any thread may call anything.
#pragma once

#include <sys/types.h>

#include <atomic>

#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/socket/duplex_channel.h"
#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty {

// Who the peer was when it connected, or began to listen.
struct PeerCredentials {
  pid_t pid;
  uid_t uid;
  gid_t gid;
};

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
};

}  // namespace netty
