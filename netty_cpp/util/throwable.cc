#include "netty_cpp/util/throwable.h"

#include <cxxabi.h>

#include <memory>
#include <vector>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/stack_trace.h"

namespace netty {
namespace {

class CaughtState final : public internal::ThrowableState {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): it keeps the exception.
  explicit CaughtState(std::exception_ptr thrown) : thrown_(std::move(thrown)) {
    try {
      std::rethrow_exception(thrown_);
    } catch (const std::exception& exception) {
      exception_ = &exception;  // The Itanium ABI rethrows the same object, which thrown_ keeps alive.
      type_ = &typeid(exception);
      stack_ = internal::stackOfThrow(dynamic_cast<const void*>(&exception));
    } catch (const Throwable& wrapper) {
      wrapped_ = wrapper ? wrapper : NullPointerException("a null Throwable was thrown");
    } catch (...) {
      type_ = abi::__cxa_current_exception_type();
    }
  }

  const std::exception* exception() const noexcept override { return exception_; }
  const std::type_info& type() const noexcept override { return *type_; }
  [[noreturn]] void rethrow() const override { std::rethrow_exception(thrown_); }
  const internal::StackTrace* stack() const noexcept override { return stack_.isEmpty() ? nullptr : &stack_; }
  // Null unless what was thrown is itself a handle.
  const Throwable& wrapped() const { return wrapped_; }

 private:
  std::exception_ptr thrown_;
  const std::exception* exception_ = nullptr;
  const std::type_info* type_ = nullptr;
  internal::StackTrace stack_;
  Throwable wrapped_;
};

}  // namespace

Throwable::Throwable(std::exception_ptr exception) {
  if (!exception) return;
  Ref<CaughtState> caught = make<CaughtState>(std::move(exception));
  state_ = caught->wrapped() ? caught->wrapped().state_ : std::move(caught);
}

Throwable Throwable::current() { return Throwable(std::current_exception()); }

Throwable Throwable::currentIfSame(const std::exception& exception) {
  Throwable handled = current();
  if (handled.as<std::exception>() == &exception) return handled;
  throw IllegalArgumentException("copying this " + internal::typeName(typeid(exception)) +
                                 " through its base class would slice it; pass its Throwable instead");
}

const char* Throwable::what() const noexcept {
  if (!state_) return "";
  const std::exception* exception = state_->exception();
  return exception != nullptr ? exception->what() : "an exception that is not a std::exception";
}

const std::type_info& Throwable::type() const noexcept { return state_ ? state_->type() : typeid(void); }

Throwable Throwable::cause() const {
  if (const auto* exception = as<Exception>()) return exception->cause();
  if (const auto* nested = as<std::nested_exception>()) return Throwable(nested->nested_ptr());
  return {};
}

void Throwable::rethrow() const {
  if (state_) state_->rethrow();
  throw IllegalStateException("cannot rethrow a null Throwable");
}

std::string Throwable::toString() const {
  if (!state_) return "null";
  std::string text;
  for (Throwable link = *this; link; link = link.cause()) {
    if (!text.empty()) text += "; caused by ";
    text += internal::simpleTypeName(link.type());
    if (*link.what() != '\0') text.append(": ").append(link.what());
  }
  return text;
}

std::string Throwable::toStringWithOrigin() const {
  // The innermost cause that knows its origin is nearest to the fault.
  const std::string* thrower = nullptr;
  const internal::StackTrace* stack = nullptr;
  std::vector<Throwable> chain;
  for (Throwable link = *this; link; link = link.cause()) {
    chain.push_back(link);
    if (const std::string* own = link.state_->thrower.load()) thrower = own;
    if (const internal::StackTrace* own = link.state_->stack()) stack = own;
  }
  return toString() + (thrower != nullptr ? "\nthrown by " + *thrower : "") +
         (stack != nullptr ? stack->toString() : "");
}

void Throwable::noteThrower(std::string callback) const {
  if (!state_) return;
  const auto* thrower = new std::string(std::move(callback));
  const std::string* none = nullptr;
  if (!state_->thrower.compare_exchange_strong(none, thrower)) delete thrower;
}

}  // namespace netty
