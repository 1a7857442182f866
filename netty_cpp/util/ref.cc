#include "netty_cpp/util/ref.h"

#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace internal {

constinit thread_local Construction* Construction::current_ = nullptr;

bool RefAccess::tryRetain(const ReferenceCounted& object) noexcept {
  int32_t count = object.count_.load(std::memory_order_relaxed);
  while (count > 0) {
    if (object.count_.compare_exchange_weak(count, count + 1, std::memory_order_relaxed)) return true;
  }
  return false;
}

void RefAccess::revive(const ReferenceCounted& object) noexcept {
  object.count_.fetch_add(1, std::memory_order_relaxed);
}

}  // namespace internal

std::string ReferenceCounted::toString() const { return internal::simpleTypeName(typeid(*this)); }

void ReferenceCounted::failRetain() const {
  count_.fetch_sub(1, std::memory_order_relaxed);
  throw IllegalReferenceCountException("cannot take a Ref to this " + internal::typeName(typeid(*this)) +
                                       ": make() did not create it, or it is being destroyed");
}

}  // namespace netty
