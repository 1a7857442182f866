#include "netty_cpp/util/attribute_key.h"

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal/type_cast.h"

namespace netty::internal {
namespace {

struct KeyRegistry {
  Mutex mutex;
  absl::flat_hash_map<std::string_view, const AttributeKeyInfo*> keys ABSL_GUARDED_BY(mutex);
};

KeyRegistry& keyRegistry() {
  static auto* const registry = new KeyRegistry;  // Never destroyed: keys may be used while the process exits.
  return *registry;
}

}  // namespace

const AttributeKeyInfo& AttributeKeyInfo::intern(std::string_view name, const std::type_info& type, Existing existing) {
  if (name.empty()) throw IllegalArgumentException("an attribute key needs a name");
  KeyRegistry& registry = keyRegistry();
  const MutexLock lock(registry.mutex);
  const auto found = registry.keys.find(name);
  if (found == registry.keys.end()) {
    const auto* key = new AttributeKeyInfo{std::string(name), type, static_cast<int32_t>(registry.keys.size()) + 1};
    registry.keys.emplace(key->name, key);
    return *key;
  }

  const AttributeKeyInfo& key = *found->second;
  if (existing == Existing::kRefuse) {
    throw IllegalArgumentException(fmt::format("the attribute key '{}' is already in use", name));
  }
  if (key.type != type) {
    throw IllegalArgumentException(
        fmt::format("the attribute key '{}' is of type {}, not {}", name, typeName(key.type), typeName(type)));
  }
  return key;
}

bool AttributeKeyInfo::exists(std::string_view name) {
  KeyRegistry& registry = keyRegistry();
  const MutexLock lock(registry.mutex);
  return registry.keys.contains(name);
}

}  // namespace netty::internal
