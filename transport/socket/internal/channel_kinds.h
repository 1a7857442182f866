// The five kinds of socket channel that each transport has. Each puts a socket, a public interface and a configuration
// on top of `Base`, which is a core together with its reactor. A transport's classes only name these:
//
//   class NioSocketChannel : public TcpConnection<AbstractNioByteChannel, SocketChannelConfig> { ... };
//
// The default constructors throw ChannelException if the system has no socket to give.
#pragma once

#include <utility>

#include "netty_cpp/transport/socket/domain_socket_channel.h"
#include "netty_cpp/transport/socket/server_domain_socket_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel.h"
#include "netty_cpp/transport/socket/socket_channel.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal {

template <class Base, class Config>
class TcpConnection : public Base, public SocketChannel {
 public:
  TcpConnection() : Base(Socket::newTcp()) {}
  // For server channels.
  TcpConnection(Channel& parent, AcceptedSocket accepted) : Base(parent, std::move(accepted)) {}

  Config& config() override { return config_; }

 private:
  Config config_{*this, this->socket()};
};

template <class Base, class Config, class Child>
class TcpListener : public Base, public ServerSocketChannel {
 public:
  TcpListener() : Base(Socket::newTcpListener()) {}

  Config& config() override { return config_; }

 private:
  Ref<Channel> newChild(AcceptedSocket accepted) override { return make<Child>(*this, std::move(accepted)); }

  Config config_{*this, this->socket()};
};

template <class Base>
class DomainConnection : public Base, public DomainSocketChannel {
 public:
  DomainConnection() : Base(Socket::open(AF_UNIX, SOCK_STREAM)) {}
  // For server channels.
  DomainConnection(Channel& parent, AcceptedSocket accepted) : Base(parent, std::move(accepted)) {}

  DomainSocketChannelConfig& config() override { return config_; }
  PeerCredentials peerCredentials() override { return peerCredentialsOf(*this, this->socket()); }

 private:
  typename Base::Received receive(RecvByteBufAllocator::Handle& handle) override {
    return config_.getReadMode() == DomainSocketReadMode::kBytes ? Base::receive(handle) : this->receiveDescriptors();
  }

  DomainSocketChannelConfig config_{*this, this->socket()};
};

template <class Base, class Child>
class DomainListener : public Base, public ServerDomainSocketChannel {
 public:
  DomainListener() : Base(Socket::open(AF_UNIX, SOCK_STREAM)) {}

  ServerSocketChannelConfig& config() override { return config_; }

 private:
  Ref<Channel> newChild(AcceptedSocket accepted) override { return make<Child>(*this, std::move(accepted)); }

  ServerSocketChannelConfig config_{*this, this->socket()};
};

template <class Base, class Config>
class UdpEndpoint : public Base {
 public:
  Config& config() override { return config_; }

 private:
  Config config_{*this, this->socket()};
};

}  // namespace netty::internal
