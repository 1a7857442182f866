// Throwable::toStatus(), apart so that programs which never call it link no absl::Status.
#include <new>
#include <stdexcept>

#include "absl/status/status.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/throwable.h"

namespace netty {
namespace {

absl::StatusCode statusCodeOf(const Throwable& cause) {
  using absl::StatusCode;
  if (cause.is<CancellationException>()) return StatusCode::kCancelled;
  if (cause.is<internal::TimedOut>()) return StatusCode::kDeadlineExceeded;
  if (const auto* io = cause.as<IOException>()) {
    return io->code() ? absl::ErrnoToStatusCode(io->code().value()) : StatusCode::kUnavailable;
  }
  if (cause.is<IllegalArgumentException>() || cause.is<std::invalid_argument>()) return StatusCode::kInvalidArgument;
  if (cause.is<IndexOutOfBoundsException>() || cause.is<std::out_of_range>()) return StatusCode::kOutOfRange;
  if (cause.is<NoSuchElementException>()) return StatusCode::kNotFound;
  if (cause.is<IllegalStateException>()) return StatusCode::kFailedPrecondition;
  if (cause.is<UnsupportedOperationException>()) return StatusCode::kUnimplemented;
  if (cause.is<RejectedExecutionException>()) return StatusCode::kUnavailable;
  if (cause.is<std::bad_alloc>()) return StatusCode::kResourceExhausted;
  return StatusCode::kUnknown;
}

}  // namespace

absl::Status Throwable::toStatus() const {
  return *this ? absl::Status(statusCodeOf(*this), toString()) : absl::OkStatus();
}

}  // namespace netty
