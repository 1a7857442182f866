// Ref<T>, the library's one smart pointer, and make<T>(), which stands for Java's `new`.
//
//   Ref<Session> session = make<Session>(id);  // Session derives from ReferenceCounted.
//   Ref<Channel> kept = ctx.channel();         // A reference converts: the count is in the object.
//
// Counts are thread-safe, so any Ref may be dropped on any thread. One Ref object is as thread-safe as a pointer.
#pragma once

#include <atomic>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/internal/type_cast.h"

namespace netty {

template <class T>
class Ref;
class ReferenceCounted;

namespace internal {

// How Ref changes an object's count. A channel defines retainRef() and releaseRef() itself, to count faster on its
// loop. So do its pipeline and contexts, so that a Ref to one of them keeps the channel alive.
struct RefAccess {
  template <class T>
  static void retain(const T& object) {
    object.retainRef();
  }
  template <class T>
  static void release(const T& object) noexcept {
    object.releaseRef();
  }
  // Must be called before anybody may call tryRetain(), by the object's constructor or by a holder of a Ref. Otherwise
  // whoever holds the only Ref takes it that no other can appear.
  static void allowTryRetain(const ReferenceCounted& object) noexcept;
  // The same for a constructor that has not shown its object to another thread.
  static void allowTryRetainUnshared(const ReferenceCounted& object) noexcept;
  // Takes a count unless the object is already being destroyed, or was not made by make().
  static bool tryRetain(const ReferenceCounted& object) noexcept;
  // Lets deallocate() bring its object back to life, with one count.
  static void revive(const ReferenceCounted& object) noexcept;
  // Changes the count of a live object by any amount, and deallocates the object if that leaves none.
  static void add(const ReferenceCounted& object, int32_t change) noexcept;
};

// Tells the ReferenceCounted base inside a block of memory that make() is constructing it.
class Construction {
 public:
  Construction(void* memory, size_t size) noexcept
      : begin_(reinterpret_cast<uintptr_t>(memory)), size_(size), outer_(std::exchange(current_, this)) {}
  Construction(const Construction&) = delete;
  ~Construction() { current_ = outer_; }

  // True only for the first ReferenceCounted in the block, which is the object's base. Later ones are its members.
  static bool claim(const ReferenceCounted* object) noexcept {
    Construction* construction = current_;
    if (construction == nullptr) return false;
    if (reinterpret_cast<uintptr_t>(object) - construction->begin_ >= construction->size_) return false;
    construction->size_ = 0;
    return true;
  }

 private:
  static constinit thread_local Construction* current_;

  uintptr_t begin_;
  size_t size_;
  Construction* outer_;
};

}  // namespace internal

// The base of everything that a Ref can own.
class ReferenceCounted : public internal::Pooled {
 public:
  // Zero for an object that make() did not create.
  int32_t refCnt() const noexcept { return count_.load(std::memory_order_acquire) & kCountBits; }

  template <class T>
  T* as() {
    return internal::cachedDynamicCast<T>(this);
  }
  template <class T>
  const T* as() const {
    return const_cast<ReferenceCounted*>(this)->as<T>();
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }
  // Java's cast: where as() gives null, this throws ClassCastException.
  template <class T>
  T& cast() {
    T* object = as<T>();
    if (object == nullptr) internal::throwBadCast(typeid(*this), typeid(T));
    return *object;
  }
  template <class T>
  const T& cast() const {
    return const_cast<ReferenceCounted*>(this)->cast<T>();
  }

  // The name of the object's class, unless overridden.
  virtual std::string toString() const;

 protected:
  ReferenceCounted() noexcept : count_(internal::Construction::claim(this) ? 1 : 0) {}
  // The count belongs to the object, not to its value.
  ReferenceCounted(const ReferenceCounted&) noexcept : ReferenceCounted() {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  ReferenceCounted& operator=(const ReferenceCounted&) noexcept { return *this; }
  virtual ~ReferenceCounted() = default;

  // Runs when the last Ref goes, on that Ref's thread.
  virtual void deallocate() noexcept { delete this; }

 private:
  friend struct internal::RefAccess;

  static constexpr int32_t kAllowsTryRetain = 1 << 30;
  static constexpr int32_t kCountBits = kAllowsTryRetain - 1;

  void retainRef() const {
    if ((count_.fetch_add(1, std::memory_order_relaxed) & kCountBits) == 0) [[unlikely]]
      failRetain();
  }
  void releaseRef() const noexcept;
  [[noreturn]] void failRetain() const;

  mutable std::atomic<int32_t> count_;
};

template <class T>
class Ref {
 public:
  constexpr Ref() noexcept = default;
  constexpr Ref(std::nullptr_t) noexcept {}
  // Both throw IllegalReferenceCountException for an object that make() did not create.
  Ref(T& object) : object_(&object) { internal::RefAccess::retain(object); }
  explicit Ref(T* object) : object_(object) {
    if (object != nullptr) internal::RefAccess::retain(*object);
  }

  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <class U>
    requires std::convertible_to<U*, T*>
  Ref(const Ref<U>& other) : Ref(other.get()) {}
  template <class U>
    requires std::convertible_to<U*, T*>
  Ref(Ref<U>&& other) noexcept : object_(other.detach()) {}

  // The old object goes last, so its destructor finds this Ref already changed.
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) internal::RefAccess::release(*object_);
  }

  T* get() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  void reset() noexcept { *this = nullptr; }

  // A null Ref is an instance of nothing.
  template <class U>
  U* as() const {
    return object_ != nullptr ? object_->template as<U>() : nullptr;
  }
  template <class U>
  bool is() const {
    return as<U>() != nullptr;
  }
  template <class U>
  auto& cast() const {
    if (object_ == nullptr) internal::throwBadCast(typeid(void), typeid(U));
    return object_->template cast<U>();
  }

  // Move a count out of and into a Ref, for code that keeps it as a plain pointer meanwhile.
  [[nodiscard]] T* detach() noexcept { return std::exchange(object_, nullptr); }
  static Ref adopt(T* object) noexcept {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  template <class U>
  bool operator==(const Ref<U>& other) const noexcept {
    return object_ == other.get();
  }
  bool operator==(std::nullptr_t) const noexcept { return object_ == nullptr; }
  std::strong_ordering operator<=>(const Ref& other) const noexcept {
    return std::compare_three_way()(object_, other.object_);
  }

 private:
  T* object_ = nullptr;
};

template <class H, class T>
H AbslHashValue(H state, const Ref<T>& ref) {
  return H::combine(std::move(state), ref.get());
}

// Creates a counted object. Its constructor may already hand out Refs to it, provided that it then does not throw.
template <class T, class... Args>
Ref<T> make(Args&&... args) {
  static_assert(std::derived_from<T, ReferenceCounted>, "make<T>() needs a T that derives from ReferenceCounted");
  constexpr bool kOverAligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  struct Memory {
    void* block = kOverAligned ? ::operator new(sizeof(T), std::align_val_t{alignof(T)})
                               : internal::ObjectPool::allocate(sizeof(T));
    ~Memory() {
      if (block == nullptr) return;
      kOverAligned ? ::operator delete(block, std::align_val_t{alignof(T)})
                   : internal::ObjectPool::free(block, sizeof(T));
    }
  } memory;
  const internal::Construction construction(memory.block, sizeof(T));
  T* object = ::new (memory.block) T(std::forward<Args>(args)...);
  memory.block = nullptr;
  // Lets a base class learn about the exact type, as a Java class would by reflection.
  if constexpr (requires { onMade(*object, internal::RefAccess()); }) onMade(*object, internal::RefAccess());
  return Ref<T>::adopt(object);
}

}  // namespace netty

template <class T>
struct std::hash<netty::Ref<T>> {
  size_t operator()(const netty::Ref<T>& ref) const noexcept { return std::hash<T*>()(ref.get()); }
};
