#include "netty_cpp/util/internal/type_cast.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

std::string typeName(const std::type_info& type) {
  if (type == typeid(std::string)) return "std::string";
  const std::unique_ptr<char, decltype(&std::free)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                         &std::free);
  return name ? name.get() : type.name();
}

std::string simpleTypeName(const std::type_info& type) {
  // Brackets hold template arguments and enclosing functions' parameters, whose own "::" must not count.
  std::string simple;
  int32_t depth = 0;
  for (const char c : typeName(type)) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) simple += c;
    if (c == '>' || c == ')') --depth;
  }
  return simple.substr(simple.rfind(':') + 1);
}

void throwBadCast(const std::type_info& actual, const std::type_info& wanted) {
  throw ClassCastException((actual == typeid(void) ? "null" : typeName(actual)) + " cannot be cast to " +
                           typeName(wanted));
}

const CastCache::Entry* CastCache::find(uintptr_t key) const {
  const Entry* entry = others_.load(std::memory_order_acquire);
  while (entry != nullptr && entry->key != key) entry = entry->next;
  return entry;
}

void CastCache::add(uintptr_t key, const std::byte* source, const std::byte* target) {
  const bool matches = target != nullptr;
  const ptrdiff_t offset = matches ? target - source : 0;
  const uint64_t slot = uint64_t{key} << kOffsetBits | static_cast<uint16_t>(matches ? offset : kNoMatch);
  if (slot >> kOffsetBits == key && offset > kNoMatch && offset <= INT16_MAX) {
    uint64_t found = 0;  // A slot holds the whole answer and points at nothing, so it needs no ordering.
    if (slotOf(key).compare_exchange_strong(found, slot, std::memory_order_relaxed) || found == slot) return;
  }
  auto* entry = new Entry{key, offset, matches, others_.load()};
  while (!others_.compare_exchange_weak(entry->next, entry)) {
  }
}

}  // namespace netty::internal
