// How a Message stores, shares and destroys each kind of value.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"

namespace netty::internal {

// Whatever is in here may be moved with memcpy.
struct MessageStorage {
  template <class T>
  T& get() noexcept {
    return *std::launder(reinterpret_cast<T*>(bytes));
  }

  // In the pieces in which a ByteBuf moves. A load that spans two recent stores has to wait for both to reach the
  // cache.
  [[gnu::always_inline]] void relocateFrom(const MessageStorage& other) noexcept {
    std::memcpy(bytes, other.bytes, 16);
    std::memcpy(bytes + 16, other.bytes + 16, 8);
    std::memcpy(bytes + 24, other.bytes + 24, sizeof bytes - 24);
  }

  // For the same reason, a Ref is stored as the whole of the first piece.
  [[gnu::always_inline]] void store(Ref<ReferenceCounted> object) noexcept {
    using Piece [[gnu::vector_size(16)]] = uintptr_t;
    const Piece piece = {reinterpret_cast<uintptr_t>(object.detach())};
    std::memcpy(bytes, &piece, sizeof piece);
  }

  alignas(ByteBuf) std::byte bytes[sizeof(ByteBuf)];
};

// One per stored type. Entries that a type has no use for are null.
struct MessageType {
  const std::type_info* type;
  void (*destroy)(MessageStorage& storage) noexcept;
  void (*share)(MessageStorage& from, MessageStorage& to);
  // Throws a pointer to the value. Catching it is C++'s one way of finding a base class of a type that is not known.
  void (*throwPointer)(MessageStorage& storage);
  std::string (*toString)(MessageStorage& storage);
  // For a value that is stored apart: where it is.
  std::byte* (*address)(MessageStorage& storage) noexcept;
};

// The storage holds a ByteBuf, a boxed CompositeByteBuf, or a Ref<ReferenceCounted>.
extern const MessageType kByteBufMessage;
extern const MessageType kCompositeMessage;
extern const MessageType kCountedMessage;

// Standard containers claim to be copyable whatever they hold.
template <class T>
constexpr bool isReallyCopyable() {
  if constexpr (!std::is_copy_constructible_v<T>) {
    return false;
  } else if constexpr (requires {
                         typename T::first_type;
                         typename T::second_type;
                       }) {
    return isReallyCopyable<typename T::first_type>() && isReallyCopyable<typename T::second_type>();
  } else if constexpr (requires { requires !std::same_as<typename T::value_type, T>; }) {
    return isReallyCopyable<typename T::value_type>();
  } else {
    return true;
  }
}

template <class T>
class MessageValue {
  struct Box : Pooled {
    T value;
  };
  using BoxPointer = Box*;

  static constexpr bool kInline =
      std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof(MessageStorage) && alignof(T) <= alignof(MessageStorage);
  static constexpr bool kHasRetain = requires(T& value) {
    { value.retain() } -> std::same_as<T>;
  };

 public:
  template <class U>
  static void store(MessageStorage& storage, U&& value) {
    if constexpr (kInline) {
      ::new (storage.bytes) T(std::forward<U>(value));
    } else {
      ::new (storage.bytes) BoxPointer(new Box{{}, T(std::forward<U>(value))});
    }
  }

  static T& get(MessageStorage& storage) noexcept {
    if constexpr (kInline) {
      return storage.get<T>();
    } else {
      return storage.get<BoxPointer>()->value;
    }
  }

  static constexpr MessageType describe() {
    MessageType type = {&typeid(T), nullptr, nullptr, nullptr, nullptr, nullptr};
    if constexpr (!kInline) {
      type.destroy = [](MessageStorage& storage) noexcept { delete storage.get<BoxPointer>(); };
      type.address = [](MessageStorage& storage) noexcept {
        return reinterpret_cast<std::byte*>(std::addressof(get(storage)));
      };
    }
    if constexpr (kHasRetain) {
      type.share = [](MessageStorage& from, MessageStorage& to) { store(to, get(from).retain()); };
    } else if constexpr (isReallyCopyable<T>()) {
      type.share = [](MessageStorage& from, MessageStorage& to) { store(to, std::as_const(get(from))); };
    }
    if constexpr (std::is_polymorphic_v<T>) {
      type.throwPointer = [](MessageStorage& storage) { throw std::addressof(get(storage)); };  // NOLINT: by design.
    }
    if constexpr (requires(T& value) { std::string(value.toString()); }) {
      type.toString = [](MessageStorage& storage) { return std::string(get(storage).toString()); };
    } else if constexpr (std::is_arithmetic_v<T>) {
      type.toString = [](MessageStorage& storage) { return std::to_string(get(storage)); };
    }
    return type;
  }
};

template <class T>
inline constexpr MessageType kValueMessage = MessageValue<T>::describe();

}  // namespace netty::internal
