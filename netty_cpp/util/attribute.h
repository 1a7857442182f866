// Attribute<T>, a handle on one value of an AttributeMap. Thread-safe, and safe to keep after the map is gone.
//
//   channel.attr(kSession).set(make<Session>());
//   if (Ref<Session> session = channel.attr(kSession).get()) ...
//
// Values go in and come out as copies: a Ref for a counted type, null when unset, and a std::optional for any other.
// Such a copy is const, so that `attr.get()->count++` does not compile. State that changes belongs in a counted type.
//
// When a channel's handlers have been removed, its attributes are cleared, since a value could hold the channel in a
// cycle. Numbers, enums and strings stay. So does a type that cannot hold a channel, if it says so:
//
//   struct Route { static constexpr bool kOutlastsChannel = true; ... };
//   template <> inline constexpr bool netty::kOutlastsChannel<TheirType> = true;
//
// No lock is held while a value is copied, compared or destroyed, so it may use the map.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "netty_cpp/util/attribute_key.h"
#include "netty_cpp/util/ref.h"

namespace netty {

template <class T>
inline constexpr bool kOutlastsChannel = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                         std::is_same_v<T, std::string> || requires { requires T::kOutlastsChannel; };
template <class T>
inline constexpr bool kOutlastsChannel<Ref<T>> = kOutlastsChannel<T>;
template <class Rep, class Period>
inline constexpr bool kOutlastsChannel<std::chrono::duration<Rep, Period>> = true;
template <class Clock, class Tick>
inline constexpr bool kOutlastsChannel<std::chrono::time_point<Clock, Tick>> = true;

namespace internal {

// A map's values by key id, each in an immutable counted box. Once cleared, it takes only values that outlast that.
class AttributeStore : public ReferenceCounted {
 public:
  using Box = Ref<ReferenceCounted>;

  virtual Box load(int32_t id) = 0;
  // Both return the box that was there.
  virtual Box exchange(int32_t id, const Box& box) = 0;
  virtual Box compareExchange(int32_t id, const Box& expected, const Box& box) = 0;
};

template <class T>
struct AttributeValue {
  using Type = std::optional<T>;
  using Copy = const Type;
};
template <std::derived_from<ReferenceCounted> T>
struct AttributeValue<T> {
  using Type = Ref<T>;
  using Copy = Type;
};
template <class T>
struct AttributeValue<Ref<T>> {
  using Type = Ref<T>;
  using Copy = Type;
};

}  // namespace internal

template <class T>
class Attribute {
 public:
  using Value = typename internal::AttributeValue<T>::Type;
  using Copy = typename internal::AttributeValue<T>::Copy;

  // For AttributeMap::attr(), which alone has a store to give.
  Attribute(internal::AttributeStore& store, AttributeKey<T> key) : store_(store), key_(key) {}

  AttributeKey<T> key() const { return key_; }

  Copy get() const { return unbox(store_->load(key_.id())); }
  void set(Value value) const { store_->exchange(key_.id(), box(std::move(value))); }
  Copy getAndSet(Value value) const { return unbox(store_->exchange(key_.id(), box(std::move(value)))); }

  // Sets the value and returns null, or else returns the value that was there.
  Copy setIfAbsent(Value value) const {
    return unbox(store_->compareExchange(key_.id(), nullptr, box(std::move(value))));
  }

  // Compares with ==, which for a Ref is identity.
  bool compareAndSet(const Value& oldValue, Value newValue) const {
    const Ref<Store> store = store_;  // Dropping a value may destroy this handle.
    const int32_t id = key_.id();
    const Box replacement = box(std::move(newValue));
    for (Box seen = store->load(id); unbox(seen) == oldValue;) {
      Box found = store->compareExchange(id, seen, replacement);
      if (found == seen) return true;
      seen = std::move(found);
    }
    return false;
  }

 private:
  using Store = internal::AttributeStore;
  using Box = Store::Box;

  struct Holder final : ReferenceCounted {
    explicit Holder(Value&& held) : value(std::move(held)) {}
    const Value value;
  };

  static Box box(Value&& value) { return value ? Box(make<Holder>(std::move(value))) : Box(); }
  static Value unbox(const Box& box) { return box ? static_cast<const Holder&>(*box).value : Value(); }

  Ref<Store> store_;
  AttributeKey<T> key_;
};

}  // namespace netty
