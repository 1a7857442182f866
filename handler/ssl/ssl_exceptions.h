// The exceptions of TLS. What an SslHandler meets while reading reaches exceptionCaught() as the cause of a
// DecoderException.
#pragma once

#include "netty_cpp/util/exceptions.h"

namespace netty {

class SSLException : public IOException {
 public:
  using IOException::IOException;
};

class SSLHandshakeException : public SSLException {
 public:
  using SSLException::SSLException;
};

class SslHandshakeTimeoutException : public SSLHandshakeException, public internal::TimedOut {
 public:
  using SSLHandshakeException::SSLHandshakeException;
};

class SSLPeerUnverifiedException : public SSLException {
 public:
  using SSLException::SSLException;
};

// The peer does not speak TLS.
class NotSslRecordException : public SSLException {
 public:
  using SSLException::SSLException;
};

// A write after close_notify.
class SslClosedEngineException : public SSLException {
 public:
  using SSLException::SSLException;
};

}  // namespace netty
