// AttributeMap, typed values that an application attaches to a channel. Thread-safe; one pointer until it is used.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/util/attribute.h"
#include "netty_cpp/util/attribute_key.h"

namespace netty {

class AttributeMap {
 public:
  AttributeMap() = default;
  AttributeMap(const AttributeMap&) = delete;
  AttributeMap& operator=(const AttributeMap&) = delete;
  ~AttributeMap();

  template <class T>
  Attribute<T> attr(AttributeKey<T> key) {
    return Attribute<T>(storeWith(key.id(), kOutlastsChannel<T>), key);
  }

  // Whether attr() has been called for the key, even if no value was set.
  template <class T>
  bool hasAttr(AttributeKey<T> key) const {
    return contains(key.id());
  }

 protected:
  // Drops every value whose type is not kOutlastsChannel, which breaks any cycle through one. From then on such values
  // read as empty, and are dropped as they are set.
  void clearAttributes();

 private:
  class Store;

  internal::AttributeStore& storeWith(int32_t id, bool outlastsClearing);
  bool contains(int32_t id) const;

  std::atomic<Store*> store_ = nullptr;  // Once it is a store of its own, it holds a count and stays.
};

}  // namespace netty
