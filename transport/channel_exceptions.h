// The exceptions of channels and pipelines, and those that Netty takes from java.net and java.nio.
#pragma once

#include <string_view>
#include <system_error>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class ChannelException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class ChannelPipelineException : public ChannelException {
 public:
  using ChannelException::ChannelException;
};

// A write would have passed ChannelOption::kMaxPendingWriteBytes.
class WriteBufferOverflowException : public IOException {
 public:
  using IOException::IOException;
};

// Its cause, if it has one, is the I/O error that closed the channel.
class ClosedChannelException : public IOException {
 public:
  using IOException::IOException;
};

class ChannelOutputShutdownException : public IOException {
 public:
  using IOException::IOException;
};

class UnknownHostException : public IOException {
 public:
  using IOException::IOException;
};

class SocketException : public IOException {
 public:
  using IOException::IOException;
};

class BindException : public SocketException {
 public:
  using SocketException::SocketException;
};

class NoRouteToHostException : public SocketException {
 public:
  using SocketException::SocketException;
};

// An earlier datagram of a connected channel found nobody listening.
class PortUnreachableException : public SocketException {
 public:
  using SocketException::SocketException;
};

class ConnectException : public SocketException {
 public:
  using SocketException::SocketException;
};

class ConnectTimeoutException : public ConnectException, public internal::TimedOut {
 public:
  using ConnectException::ConnectException;
};

class NotYetConnectedException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

class AlreadyConnectedException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

class ConnectionPendingException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

class UnresolvedAddressException : public IllegalArgumentException {
 public:
  using IllegalArgumentException::IllegalArgumentException;
};

class UnsupportedAddressTypeException : public IllegalArgumentException {
 public:
  using IllegalArgumentException::IllegalArgumentException;
};

namespace internal {

// Whether this is only the news that a connection ended, which any peer can cause at will.
bool isConnectionEnd(const Throwable& cause);

}  // namespace internal
}  // namespace netty
