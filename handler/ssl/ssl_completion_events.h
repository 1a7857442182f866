// The user events of TLS. Each is a value, and is fired at most once for a connection.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/transport/internal/end_of_input_event.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class SslCompletionEvent {
 public:
  // A null cause means success.
  explicit SslCompletionEvent(Throwable cause = {}) : cause_(std::move(cause)) {}
  SslCompletionEvent(const SslCompletionEvent&) = default;
  virtual ~SslCompletionEvent() = default;

  bool isSuccess() const { return !cause_; }
  const Throwable& cause() const { return cause_; }
  std::string toString() const { return std::string(name()) + "(" + (cause_ ? cause_.toString() : "SUCCESS") + ")"; }

 private:
  virtual std::string_view name() const = 0;

  Throwable cause_;
};

class SslHandshakeCompletionEvent final : public SslCompletionEvent {
 public:
  using SslCompletionEvent::SslCompletionEvent;

 private:
  std::string_view name() const override { return "SslHandshakeCompletionEvent"; }
};

// The peer has finished sending. It is a failure if no close_notify came, for then the stream may have been cut short.
class SslCloseCompletionEvent final : public SslCompletionEvent, public internal::EndOfInputEvent {
 public:
  using SslCompletionEvent::SslCompletionEvent;

 private:
  std::string_view name() const override { return "SslCloseCompletionEvent"; }
};

class SniCompletionEvent final : public SslCompletionEvent {
 public:
  explicit SniCompletionEvent(std::string hostname, Throwable cause = {})
      : SslCompletionEvent(std::move(cause)), hostname_(std::move(hostname)) {}

  // Empty if the client named none.
  const std::string& hostname() const { return hostname_; }

 private:
  std::string_view name() const override { return "SniCompletionEvent"; }

  std::string hostname_;
};

}  // namespace netty
