// The five kinds of socket channel that each transport has. Each puts a socket, a public interface and a configuration
// on top of `Driven`, which is a core together with its reactor. A transport's classes only name these:
//
//   class NioSocketChannel : public TcpConnection<AbstractNioByteChannel, SocketChannelConfig> { ... };
//
// The default constructors throw ChannelException if the system has no socket to give.
#pragma once

#include <utility>

#include "netty_cpp/transport/socket/domain_socket_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel.h"
#include "netty_cpp/transport/socket/socket_channel.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {

template <class Driven, class Config>
class TcpConnection : public Driven, public SocketChannel {
 public:
  TcpConnection() : Driven(Socket::newTcp()) {}
  // For server channels.
  TcpConnection(Channel& parent, AcceptedSocket accepted) : Driven(parent, std::move(accepted)) {}

  Config& config() override { return config_; }

 private:
  Config config_{*this, this->socket()};
};

template <class Driven, class Config, class Child>
class TcpListener : public Driven, public ServerSocketChannel {
 public:
  TcpListener() : Driven(Socket::newTcpListener()) {}

  Config& config() override { return config_; }

 private:
  Ref<Channel> newChild(AcceptedSocket accepted) override { return make<Child>(*this, std::move(accepted)); }

  Config config_{*this, this->socket()};
};

template <class Driven>
class DomainConnection : public Driven, public DomainSocketChannel {
 public:
  DomainConnection() : Driven(Socket::open(AF_UNIX, SOCK_STREAM)) {}
  // For server channels.
  DomainConnection(Channel& parent, AcceptedSocket accepted) : Driven(parent, std::move(accepted)) {}

  DomainSocketChannelConfig& config() override { return config_; }
  PeerCredentials peerCredentials() override { return peerCredentialsOf(*this, this->socket()); }

 private:
  typename Driven::Received receive(RecvByteBufAllocator::Handle& handle) override {
    return config_.getReadMode() == DomainSocketReadMode::kBytes ? Driven::receive(handle) : this->receiveDescriptors();
  }

  DomainSocketChannelConfig config_{*this, this->socket()};
};

template <class Driven, class Child>
class DomainListener : public Driven {
 public:
  DomainListener() : Driven(Socket::open(AF_UNIX, SOCK_STREAM)) {}

  ServerSocketChannelConfig& config() override { return config_; }

 private:
  Ref<Channel> newChild(AcceptedSocket accepted) override { return make<Child>(*this, std::move(accepted)); }

  ServerSocketChannelConfig config_{*this, this->socket()};
};

template <class Driven, class Config>
class UdpEndpoint : public Driven {
 public:
  Config& config() override { return config_; }

 private:
  Config config_{*this, this->socket()};
};

}  // namespace netty::internal
