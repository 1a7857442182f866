// Message, Java's `Object msg`: a move-only owner of any movable value or of a Ref.
//
//   if (ByteBuf* bytes = msg.as<ByteBuf>()) parse(*bytes);  // The destructor releases it.
//   else ctx.fireChannelRead(std::move(msg));
//
// Like a std::string, it may move between threads but not be shared by them. A struct that cannot be copied because of
// what its containers hold must say so, by declaring its move constructor.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "absl/base/attributes.h"
#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/transport/internal/message_type.h"
#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/internal/type_cast.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class CompositeByteBuf;
class Message;

namespace internal {

template <class T>
concept Counted = std::derived_from<T, ReferenceCounted>;

template <class T>
inline constexpr bool kIsView = std::is_pointer_v<T> || std::is_null_pointer_v<T>;
template <class T, size_t N>
inline constexpr bool kIsView<std::span<T, N>> = true;
template <class C>
inline constexpr bool kIsView<std::basic_string_view<C>> = true;

template <class T>
inline constexpr bool kIsCountedRef = false;
template <Counted T>
inline constexpr bool kIsCountedRef<Ref<T>> = true;

// Everything that has no constructor of its own below, and that owns what it refers to.
template <class T>
concept PlainValue = !std::same_as<T, Message> && !std::same_as<T, ByteBuf> && !std::same_as<T, CompositeByteBuf> &&
                     !Counted<T> && !kIsCountedRef<T> && !kIsView<T>;

[[noreturn]] void throwNullMessage();

}  // namespace internal

// What take<T>() gives, and the same where there may be none.
template <class T>
using Taken = std::conditional_t<internal::Counted<T>, Ref<T>, T>;
template <class T>
using MaybeTaken = std::conditional_t<internal::Counted<T> || std::same_as<T, Message>, Taken<T>, std::optional<T>>;

class Message {
 public:
  // Null, as a moved-from message is. The pipeline refuses it with NullPointerException.
  Message() noexcept {}  // NOLINT(modernize-use-equals-default): spares zeroing the storage.

  Message(ByteBuf&& buffer) noexcept : type_(&internal::kByteBufMessage) {
    ::new (storage_.bytes) ByteBuf(std::move(buffer));
  }
  Message(CompositeByteBuf&& buffer);
  template <internal::Counted T>
  Message(Ref<T> object) noexcept : type_(object ? &internal::kCountedMessage : nullptr), storage_() {
    storage_.store(std::move(object));
  }
  // Shares an object that make() created, such as the argument of channelRead0().
  template <class T>
    requires internal::Counted<std::remove_reference_t<T>>
  Message(T&& object) : Message(Ref(object)) {}  // NOLINT(bugprone-forwarding-reference-overload)
  // Literals and string views are copied into a std::string. Other pointers and spans could dangle, and do not compile.
  template <std::same_as<std::string_view> T>
  Message(T text) : Message(std::string(text)) {}
  template <size_t N>
  Message(const char (&text)[N]) : Message(std::string(text, text[N - 1] == '\0' ? N - 1 : N)) {}
  template <size_t N>
  Message(char (&buffer)[N]) = delete;  // Says nothing of how much of it is text.
  template <class U, class T = std::decay_t<U>>
    requires internal::PlainValue<T> && std::constructible_from<T, U>
  Message(U&& value) : type_(&internal::kValueMessage<T>), storage_() {
    internal::MessageValue<T>::store(storage_, std::forward<U>(value));
  }

  // Every hop of a pipeline moves its message, and compilers stop inlining in the large files that do the dispatch.
  [[gnu::always_inline]] Message(Message&& other) noexcept : type_(std::exchange(other.type_, nullptr)) {
    relocateFrom(other);
  }
  Message& operator=(Message&& other) noexcept {
    if (this == &other) return *this;
    const Message previous(std::move(*this));
    type_ = std::exchange(other.type_, nullptr);
    relocateFrom(other);
    return *this;
  }
  ~Message() {
    if (type_ != nullptr) destroy();
  }

  explicit operator bool() const noexcept { return type_ != nullptr; }
  // Releases the value and leaves the message null.
  void reset() noexcept {
    if (type_ == &internal::kByteBufMessage) {
      type_ = nullptr;
      storage_.get<ByteBuf>().~ByteBuf();
    } else if (type_ != nullptr) {
      const Message previous(std::move(*this));  // Its destructor may look at this one.
    }
  }

  // T may be the value's type, or a base of it if it is polymorphic. A CompositeByteBuf counts as a ByteBuf too, and
  // every message is a Message.
  template <class T>
  bool is() const {
    if constexpr (std::same_as<T, ByteBuf>) {
      return type_ == &internal::kByteBufMessage || type_ == &internal::kCompositeMessage;
    } else if constexpr (std::same_as<T, CompositeByteBuf>) {
      return type_ == &internal::kCompositeMessage;
    } else {
      return const_cast<Message*>(this)->as<T>() != nullptr;
    }
  }

  // Null on a mismatch; otherwise valid until the message is moved. as<ByteBuf>() joins a CompositeByteBuf.
  template <class T>
      T* as() & ABSL_ATTRIBUTE_LIFETIME_BOUND {
    static_assert(!internal::kIsCountedRef<T>, "ask for the object's type, not for a Ref to it");
    if constexpr (std::same_as<T, Message>) {
      return type_ != nullptr ? this : nullptr;
    } else if constexpr (std::same_as<T, ByteBuf>) {
      if (type_ == &internal::kCompositeMessage) [[unlikely]]
        join();
      return type_ == &internal::kByteBufMessage ? &storage_.get<ByteBuf>() : nullptr;
    } else if constexpr (std::same_as<T, CompositeByteBuf>) {
      return is<CompositeByteBuf>() ? std::addressof(composite()) : nullptr;
    } else {
      if (type_ == &internal::kCountedMessage) return storage_.get<Ref<ReferenceCounted>>()->as<T>();
      if constexpr (!internal::Counted<T>) {
        if (type_ != nullptr) return valueAs<T>();
      }
      return nullptr;
    }
  }
  template <class T>
  const T* as() const& ABSL_ATTRIBUTE_LIFETIME_BOUND {
    return const_cast<Message*>(this)->as<T>();
  }
  template <class T>
  T* as() && = delete;  // Would dangle: use take().

  // Java's cast: where as() gives null, this throws ClassCastException.
  template <class T>
      T& cast() & ABSL_ATTRIBUTE_LIFETIME_BOUND {
    T* value = as<T>();
    if (value == nullptr) internal::throwBadCast(type(), typeid(T));
    return *value;
  }
  template <class T>
  const T& cast() const& ABSL_ATTRIBUTE_LIFETIME_BOUND {
    return const_cast<Message*>(this)->cast<T>();
  }
  template <class T>
  T& cast() && = delete;

  // Moves the value out and leaves the message null. On a mismatch, or if only a base of the value would be taken,
  // throws ClassCastException and leaves the message whole.
  template <class T>
  Taken<T> take() {
    T* value = as<T>();
    if (value == nullptr) failCast(typeid(T));
    if constexpr (std::same_as<T, Message>) {
      return std::move(*this);
    } else if constexpr (internal::Counted<T>) {
      type_ = nullptr;  // Its count moves to the result.
      return Ref<T>::adopt(value);
    } else {
      if (std::is_polymorphic_v<T> && type() != typeid(T)) failCast(typeid(T));
      T taken(std::move(*value));
      reset();
      return taken;
    }
  }

  // Another message for the same thing. Buffers and holders share their bytes but get their own indexes, other counted
  // objects are shared, and values are copied. Throws UnsupportedOperationException for one that cannot be.
  Message retain() const;

  // The value's own, most derived type; typeid(void) if null.
  const std::type_info& type() const noexcept;
  // A string's or number's text, the result of a value's toString(), or else the name of its type.
  std::string toString() const;

 private:
  [[gnu::always_inline]] void relocateFrom(Message& other) noexcept {
    // A null message's storage is indeterminate, which is harmless to copy but makes compilers warn.
    if (type_ != nullptr) storage_.relocateFrom(other.storage_);
  }

  void destroy() noexcept {
    if (type_ == &internal::kByteBufMessage) {
      storage_.get<ByteBuf>().~ByteBuf();
    } else if (type_ == &internal::kCountedMessage) {
      storage_.get<Ref<ReferenceCounted>>().~Ref();
    } else if (type_->destroy != nullptr) {
      type_->destroy(storage_);
    }
  }

  template <class T>
  T* valueAs() {
    std::byte* value = type_->address != nullptr ? type_->address(storage_) : storage_.bytes;
    return internal::castCacheFor<T>.template cast<T>(reinterpret_cast<uintptr_t>(type_), value, [&]() -> T* {
      if (*type_->type == typeid(T)) return reinterpret_cast<T*>(value);
      try {
        if (type_->throwPointer != nullptr) type_->throwPointer(storage_);
      } catch (T* base) {  // NOLINT: see MessageType::throwPointer.
        return base;
      } catch (...) {
        return nullptr;
      }
      return nullptr;
    });
  }

  CompositeByteBuf& composite() noexcept;
  void join();
  [[noreturn]] void failCast(const std::type_info& wanted) const;

  const internal::MessageType* type_ = nullptr;
  internal::MessageStorage storage_;
};

namespace internal {

// Unlike as<ByteBuf>(), gives null for a composite, and leaves it as it is.
inline ByteBuf* plainBufferOf(Message& msg) { return msg.is<CompositeByteBuf>() ? nullptr : msg.as<ByteBuf>(); }

}  // namespace internal

}  // namespace netty
