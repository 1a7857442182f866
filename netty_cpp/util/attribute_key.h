// AttributeKey<T>, the name and type of an attribute. A cheap value, valid for the life of the process; thread-safe.
//
//   const auto kSession = AttributeKey<Session>::valueOf("session");
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "netty_cpp/util/formatting.h"

namespace netty {
namespace internal {

struct AttributeKeyInfo {
  enum class Existing : uint8_t { kShare, kRefuse };

  static const AttributeKeyInfo& intern(std::string_view name, const std::type_info& type, Existing existing);
  static bool exists(std::string_view name);

  const std::string name;
  const std::type_info& type;  // The key's, since the value's may be incomplete.
  const int32_t id;
};

}  // namespace internal

template <class T>
class AttributeKey {
  using Info = internal::AttributeKeyInfo;

 public:
  // The one key of this name. Throws IllegalArgumentException if the name is empty or belongs to another type.
  static AttributeKey valueOf(std::string_view name) { return AttributeKey(name, Info::Existing::kShare); }
  // Like valueOf(), but also throws if the name is in use at all.
  static AttributeKey newInstance(std::string_view name) { return AttributeKey(name, Info::Existing::kRefuse); }
  // Whether a key of any type has this name.
  static bool exists(std::string_view name) { return Info::exists(name); }

  const std::string& name() const { return info_->name; }
  int32_t id() const { return info_->id; }
  std::string toString() const { return name(); }
  bool operator==(const AttributeKey&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const AttributeKey& key) {
    return H::combine(std::move(state), key.info_);
  }

 private:
  AttributeKey(std::string_view name, Info::Existing existing)
      : info_(&Info::intern(name, typeid(AttributeKey), existing)) {}

  const Info* info_;
};

}  // namespace netty
