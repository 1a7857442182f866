#include "netty_cpp/util/type_cast.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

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

void CastCache::add(uintptr_t key, const std::byte* source, const std::byte* target) {
  std::atomic<const Entry*>& head = bucket(key);
  auto* entry = new Entry{key, target != nullptr ? target - source : 0, target != nullptr, head.load()};
  while (!head.compare_exchange_weak(entry->next, entry)) {
  }
}

}  // namespace netty::internal
