// Throwable, a cheap copyable handle on any exception. Immutable, so any thread may use it.
//
//   promise.setFailure(IllegalStateException("no session"));  // Travels as a value: nothing is thrown.
//   try { ... } catch (...) { ctx.fireExceptionCaught(Throwable::current()); }
//   if (const auto* error = cause.as<IOException>()) retry(error->code());
#pragma once

#include <atomic>
#include <concepts>
#include <exception>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/base/config.h"
#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/ref.h"

namespace absl {
ABSL_NAMESPACE_BEGIN
class Status;  // Its header costs a second in every file that includes it.
ABSL_NAMESPACE_END
}  // namespace absl

namespace netty {
namespace internal {

class StackTrace;

class ThrowableState : public ReferenceCounted {
 public:
  ~ThrowableState() override { delete thrower.load(); }

  // Null if the exception does not derive from std::exception.
  virtual const std::exception* exception() const noexcept = 0;
  virtual const std::type_info& type() const noexcept = 0;
  [[noreturn]] virtual void rethrow() const = 0;
  // Null unless the exception was thrown, and ThrowStacks recorded that.
  virtual const StackTrace* stack() const noexcept { return nullptr; }

  mutable std::atomic<const std::string*> thrower = nullptr;  // Owned, and set once.
};

template <class E>
class ThrowableValue final : public ThrowableState {
 public:
  explicit ThrowableValue(E value) : value_(std::move(value)) {}
  const std::exception* exception() const noexcept override { return &value_; }
  const std::type_info& type() const noexcept override { return typeid(E); }
  [[noreturn]] void rethrow() const override { throw value_; }

 private:
  E value_;
};

}  // namespace internal

class Throwable {
 public:
  // Null: no exception.
  Throwable() noexcept = default;

  // Never slices. A reference to a base of the real exception works for the exception being handled, as in a catch
  // block, and otherwise throws IllegalArgumentException.
  template <class E>
    requires std::derived_from<std::remove_cvref_t<E>, std::exception>
  Throwable(E&& exception) {  // NOLINT(bugprone-forwarding-reference-overload): the constraint excludes Throwable.
    using Exact = std::remove_cvref_t<E>;
    if constexpr (!std::is_abstract_v<Exact>) {
      if (typeid(exception) == typeid(Exact)) {
        state_ = make<internal::ThrowableValue<Exact>>(std::forward<E>(exception));
        return;
      }
    }
    *this = currentIfSame(exception);
  }
  explicit Throwable(std::exception_ptr exception);

  // The exception being handled, or null. If that is a Throwable, as after `throw cause;`, it is that one.
  static Throwable current();

  explicit operator bool() const noexcept { return static_cast<bool>(state_); }
  // Identity: true for copies of one handle.
  bool operator==(const Throwable& other) const noexcept = default;
  template <class H>
  friend H AbslHashValue(H state, const Throwable& throwable) {
    return H::combine(std::move(state), throwable.state_);
  }

  // The pointer is valid as long as this handle.
  template <class T>
  const T* as() const {
    if (!state_) return nullptr;
    if (const std::exception* exception = state_->exception()) return internal::cachedDynamicCast<const T>(exception);
    try {
      state_->rethrow();
    } catch (const T& thrown) {
      return &thrown;
    } catch (...) {
      return nullptr;
    }
    return nullptr;
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }
  // Whether this, or anything in its chain of causes, is a T. A codec wraps what passes through it, so this is how to
  // tell a failed connection, with IOException.
  template <class T>
  bool isOrIsCausedBy() const {
    for (Throwable link = *this; link; link = link.cause()) {
      if (link.is<T>()) return true;
    }
    return false;
  }
  // Java's cast: where as() gives null, this throws ClassCastException.
  template <class T>
  const T& cast() const ABSL_ATTRIBUTE_LIFETIME_BOUND {
    const T* exception = as<T>();
    if (exception == nullptr) internal::throwBadCast(type(), typeid(T));
    return *exception;
  }

  const char* what() const noexcept ABSL_ATTRIBUTE_LIFETIME_BOUND;
  // typeid(void) if null.
  const std::type_info& type() const noexcept;
  // The cause of one of this library's exceptions or of a std::nested_exception; otherwise null.
  Throwable cause() const;
  [[noreturn]] void rethrow() const;
  // OK if null. Include "absl/status/status.h" to call it.
  absl::Status toStatus() const;
  // "Type: message", followed by the chain of causes.
  std::string toString() const;
  // The same, and then lines that say which handler threw it and, with ThrowStacks, from where. That is known only of
  // an exception that has been thrown.
  std::string toStringWithOrigin() const;
  // For the pipeline. The first thrower stands.
  void noteThrower(std::string callback) const;

 private:
  static Throwable currentIfSame(const std::exception& exception);

  Ref<const internal::ThrowableState> state_;
};

}  // namespace netty
