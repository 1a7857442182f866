// The exception classes that Netty takes from Java, and those of its own util package, in their Java hierarchy.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <system_error>

#include "netty_cpp/util/throwable.h"

namespace netty {
namespace internal {

// A second base of each exception that reports a timeout, since Netty's hierarchy gives those no common class.
struct TimedOut {};

}  // namespace internal

class Exception : public std::exception {
 public:
  Exception() noexcept = default;
  explicit Exception(std::string message, Throwable cause = {});
  // The message is the cause's text.
  explicit Exception(Throwable cause);

  const char* what() const noexcept override;
  const Throwable& cause() const noexcept { return cause_; }
  std::string toString() const;

 private:
  std::string message_;
  Throwable cause_;
};

class RuntimeException : public Exception {
 public:
  using Exception::Exception;
};

class IllegalArgumentException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class IllegalStateException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class IndexOutOfBoundsException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class NoSuchElementException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class NullPointerException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class ClassCastException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class UnsupportedOperationException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class IllegalReferenceCountException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

class RejectedExecutionException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class CancellationException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

// Waiting for a future on the thread that has to complete it.
class BlockingOperationException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

// The last handle on a promise was dropped before anything completed it.
class BrokenPromiseException : public IllegalStateException {
 public:
  using IllegalStateException::IllegalStateException;
};

class TimeoutException : public Exception, public internal::TimedOut {
 public:
  using Exception::Exception;
};

class IOException : public Exception {
 public:
  using Exception::Exception;
  // A failed system call. `call` names it and its address, as in "bind(127.0.0.1:80)".
  IOException(std::string_view call, std::error_code code);

  // Zero unless a system call failed.
  std::error_code code() const noexcept { return code_; }

 private:
  std::error_code code_;
};

}  // namespace netty
