#include "netty_cpp/util/ref.h"

#include <cassert>

#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace internal {

constinit thread_local Construction* Construction::current_ = nullptr;

void RefAccess::allowTryRetain(const ReferenceCounted& object) noexcept {
  object.count_.fetch_or(ReferenceCounted::kAllowsTryRetain, std::memory_order_relaxed);
}

void RefAccess::allowTryRetainUnshared(const ReferenceCounted& object) noexcept {
  object.count_.store(object.refCnt() | ReferenceCounted::kAllowsTryRetain, std::memory_order_relaxed);
}

bool RefAccess::tryRetain(const ReferenceCounted& object) noexcept {
  int32_t count = object.count_.load(std::memory_order_relaxed);
  assert((count & ReferenceCounted::kAllowsTryRetain) != 0);
  while ((count & ReferenceCounted::kCountBits) != 0) {
    if (object.count_.compare_exchange_weak(count, count + 1, std::memory_order_acquire)) return true;
  }
  return false;
}

// Nobody else changes a count of zero.
void RefAccess::revive(const ReferenceCounted& object) noexcept {
  object.count_.store(object.count_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void RefAccess::add(const ReferenceCounted& object, int32_t change) noexcept {
  if (((object.count_.fetch_add(change, std::memory_order_acq_rel) + change) & ReferenceCounted::kCountBits) == 0) {
    const_cast<ReferenceCounted&>(object).deallocate();
  }
}

}  // namespace internal

std::string ReferenceCounted::toString() const { return internal::simpleTypeName(typeid(*this)); }

// Most objects never have a second owner, and the only owner needs no locked instruction. The load acquires, so that
// what earlier owners did to the object comes before its destruction.
[[gnu::hot]] void ReferenceCounted::releaseRef() const noexcept {
  if (count_.load(std::memory_order_acquire) == 1) {
    count_.store(0, std::memory_order_relaxed);
  } else if ((count_.fetch_sub(1, std::memory_order_acq_rel) & kCountBits) != 1) {
    return;
  }
  const_cast<ReferenceCounted*>(this)->deallocate();
}

void ReferenceCounted::failRetain() const {
  count_.fetch_sub(1, std::memory_order_relaxed);
  throw IllegalReferenceCountException("cannot take a Ref to this " + internal::typeName(typeid(*this)) +
                                       ": make() did not create it, or it is being destroyed");
}

}  // namespace netty
