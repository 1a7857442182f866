// The machinery behind is<T>() and as<T>(): a cast is worked out once per pair of types, and then looked up.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <typeinfo>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// The type's name as source code spells it, with and without its namespaces.
std::string typeName(const std::type_info& type);
std::string simpleTypeName(const std::type_info& type);

// Throws ClassCastException. `actual` is typeid(void) for a null.
[[noreturn]] void throwBadCast(const std::type_info& actual, const std::type_info& wanted);

// For one target type, how far the target lies from an object of each source type seen so far. A key is any address
// that identifies a source type. Shared objects may give one type several keys; each just gets an entry of its own.
class CastCache {
 public:
  template <class T, class Source, class SlowCast>
  T* cast(uintptr_t key, Source* source, SlowCast slowCast) {
    const uint64_t slot = slotOf(key).load(std::memory_order_relaxed);
    if (slot >> kOffsetBits != key) [[unlikely]]
      return castSlowly<T>(key, bytesOf(source), slowCast);
    const auto offset = static_cast<int16_t>(slot);
    return offset == kNoMatch ? nullptr : reinterpret_cast<T*>(bytesOf(source) + offset);
  }

 private:
  // For a key whose slot another has taken, or whose offset does not fit in one.
  struct Entry {
    uintptr_t key;
    ptrdiff_t offset;
    bool matches;
    const Entry* next;
  };
  static constexpr size_t kSlots = 32;
  static constexpr int kOffsetBits = 16;
  static constexpr int16_t kNoMatch = INT16_MIN;

  template <class Source>
  static std::byte* bytesOf(Source* source) {
    return reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<Source>*>(source));
  }

  template <class T, class SlowCast>
  [[gnu::noinline]] T* castSlowly(uintptr_t key, std::byte* source, SlowCast slowCast) {
    if (const Entry* entry = find(key)) return entry->matches ? reinterpret_cast<T*>(source + entry->offset) : nullptr;
    T* target = slowCast();
    add(key, source, reinterpret_cast<const std::byte*>(target));
    return target;
  }

  std::atomic<uint64_t>& slotOf(uintptr_t key) { return slots_[key / sizeof(uint64_t) % kSlots]; }
  const Entry* find(uintptr_t key) const;
  void add(uintptr_t key, const std::byte* source, const std::byte* target);

  std::atomic<uint64_t> slots_[kSlots] = {};  // Each is written once: a key, and below it an offset.
  std::atomic<const Entry*> others_ = nullptr;
};

template <class T>
inline constinit CastCache castCacheFor;

// dynamic_cast, cached by the object's virtual table, whose address opens every polymorphic object in the Itanium ABI.
template <class T, class Source>
inline T* cachedDynamicCast(Source* source) {
  static_assert(std::is_polymorphic_v<Source>);
  if constexpr (std::is_convertible_v<Source*, T*>) {
    return source;
  } else if constexpr (!std::is_class_v<T>) {
    return nullptr;
  } else {
    uintptr_t table = 0;
    std::memcpy(&table, reinterpret_cast<const std::byte*>(source), sizeof table);
    return castCacheFor<T>.template cast<T>(table, source, [source] { return dynamic_cast<T*>(source); });
  }
}

}  // namespace netty::internal
