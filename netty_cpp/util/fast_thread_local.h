// A variable with one value for each thread. Unlike `thread_local` it can be a member, and be removed.
//
//   FastThreadLocal<std::string> scratch;
//   scratch.get().append("only this thread sees it");
//
// It works on any thread. A value is removed when its thread ends, after the thread's `thread_local` objects; the main
// thread's values stay until the process ends. If the variable dies first, other threads' values still wait for their
// threads, but get no onRemoval. An object of a subclass must not be destroyed just as such a thread ends.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {
namespace internal {

// The part of FastThreadLocal that does not depend on the value's type.
class FastThreadLocalBase {
 public:
  FastThreadLocalBase(const FastThreadLocalBase&) = delete;
  FastThreadLocalBase& operator=(const FastThreadLocalBase&) = delete;

  bool isSet() const { return find() != nullptr; }

  // Removes this thread's value, so that the next get() makes a new one.
  void remove();

  // Removes this thread's value of every variable.
  static void removeAll();

 protected:
  struct Registration;

  struct Slot {
    virtual ~Slot() = default;
    std::shared_ptr<Registration> registration;  // Keeps the index from being reused.
  };

  FastThreadLocalBase();
  virtual ~FastThreadLocalBase();

  Slot* find() const { return index_ < table_.size ? table_.slots[index_] : nullptr; }
  void store(std::unique_ptr<Slot> slot);
  void stopNotifying();

 private:
  // Has no destructor, so that reading it needs no guard and is valid at any point of a thread's life.
  struct Table {
    Slot** slots;
    size_t size;
  };

  virtual void notifyRemoval(Slot& slot) = 0;
  static void removeAt(size_t index);
  static void growTable(size_t size);

  static inline constinit thread_local Table table_{};

  const std::shared_ptr<Registration> registration_;
  const size_t index_;
};

[[noreturn]] void throwNoInitialValue();

}  // namespace internal

template <typename T>
class FastThreadLocal : public internal::FastThreadLocalBase {
 public:
  FastThreadLocal() = default;
  ~FastThreadLocal() override { stopNotifying(); }

  // This thread's value, from initialValue() if it has none. The reference lasts until set() or remove().
  T& get() {
    if (T* value = getIfExists()) [[likely]] {
      return *value;
    }
    store(std::make_unique<ValueSlot>([this] { return initialValue(); }));
    return *getIfExists();
  }

  T* getIfExists() const {
    Slot* slot = find();
    return slot != nullptr ? &static_cast<ValueSlot*>(slot)->value : nullptr;
  }

  // Replaces this thread's value, without onRemoval for the old one.
  void set(T value) {
    store(std::make_unique<ValueSlot>([&value] { return std::move(value); }));
  }

 protected:
  // By default `T()`, or IllegalStateException if there is no such constructor.
  virtual T initialValue() {
    if constexpr (std::is_default_constructible_v<T>) {
      return T();
    } else {
      internal::throwNoInitialValue();
    }
  }

  // Called on the value's thread just before the value is destroyed. What it throws is logged.
  virtual void onRemoval(T& /*value*/) {}

 private:
  struct ValueSlot final : Slot {
    // Takes a function, so that T need not be movable.
    template <typename F>
    explicit ValueSlot(const F& create) : value(create()) {}
    T value;
  };

  void notifyRemoval(Slot& slot) final { onRemoval(static_cast<ValueSlot&>(slot).value); }
};

}  // namespace netty
