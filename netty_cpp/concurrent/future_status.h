// A future's outcome as an absl::Status or absl::StatusOr. The target is //netty_cpp/concurrent:status.
//
//   absl::StatusOr<int> answer = toStatusOr(group.submit([] { return 42; }));
//   future.addListener([](const ChannelFuture& f) { report(toStatus(f)); });
//
// Threads: any. Like get(), both wait for a future that is not done. Where get() would throw, they give what
// Throwable::toStatus() makes of the exception. So waiting on the future's own executor gives kFailedPrecondition.
#pragma once

#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "netty_cpp/concurrent/future.h"

namespace netty {

template <class T, internal::HandleKind kKind, class Self, class View>
absl::Status toStatus(const internal::FutureApi<T, kKind, Self, View>& future) {
  try {
    future.await();
    return future.cause().toStatus();
  } catch (...) {
    return Throwable::current().toStatus();
  }
}

// Copies the value, which all handles share.
template <class T, internal::HandleKind kKind, class Self, class View>
absl::StatusOr<T> toStatusOr(const internal::FutureApi<T, kKind, Self, View>& future) {
  if (absl::Status status = toStatus(future); !status.ok()) return status;
  return future.get();
}

// Moves a value that cannot be copied, as get() on a temporary does.
template <class T, internal::HandleKind kKind, class Self, class View>
  requires(!std::is_copy_constructible_v<T>)
absl::StatusOr<T> toStatusOr(internal::FutureApi<T, kKind, Self, View>&& future) {
  if (absl::Status status = toStatus(future); !status.ok()) return status;
  return std::move(future).get();
}

}  // namespace netty
