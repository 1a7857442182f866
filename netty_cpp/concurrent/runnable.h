// Tasks for executors: any callable, move-only ones too, or a subclass of Runnable.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class Runnable : public virtual ReferenceCounted {
 public:
  virtual void run() = 0;
};

namespace internal {

// A callable in pooled memory, with the link that lets a queue hold it without allocating.
class TaskNode : public Pooled {
 public:
  virtual ~TaskNode() = default;
  virtual void run() = 0;

  TaskNode* next = nullptr;
  // Where a task probably lies that is some way further down a TaskQueue's stack. It is only for prefetching.
  const void* further = nullptr;
};

template <class F>
class CallableTask final : public TaskNode {
 public:
  explicit CallableTask(F callable) : callable_(std::move(callable)) {}
  void run() override { callable_(); }

 private:
  F callable_;
};

}  // namespace internal

// The parameter type that either form converts to. Move-only; it may be called any number of times.
class AnyRunnable {
 public:
  AnyRunnable() noexcept = default;
  template <class F>
    requires(!std::same_as<std::decay_t<F>, AnyRunnable> && std::invocable<std::decay_t<F>&>)
  AnyRunnable(F&& callable)  // NOLINT(bugprone-forwarding-reference-overload): the constraint excludes AnyRunnable.
      : node_(new internal::CallableTask<std::decay_t<F>>(std::forward<F>(callable))) {}
  template <std::derived_from<Runnable> T>
  AnyRunnable(Ref<T> runnable) : AnyRunnable([runnable = std::move(runnable)] { runnable->run(); }) {}

  AnyRunnable(AnyRunnable&& other) noexcept : node_(other.detach()) {}
  AnyRunnable& operator=(AnyRunnable other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~AnyRunnable() { delete node_; }

  explicit operator bool() const noexcept { return node_ != nullptr; }
  void operator()() { node_->run(); }

  // For intrusive queues.
  [[nodiscard]] internal::TaskNode* detach() noexcept { return std::exchange(node_, nullptr); }
  static AnyRunnable adopt(internal::TaskNode* node) noexcept {
    AnyRunnable task;
    task.node_ = node;
    return task;
  }

 private:
  internal::TaskNode* node_ = nullptr;
};

namespace internal {

// A first-in, first-out list of tasks for one thread. Trivially destructible, so that it can be a thread-local that
// outlives every other; its owner empties it.
class TaskList {
 public:
  bool empty() const noexcept { return head_ == nullptr; }
  void push(AnyRunnable task) noexcept {
    TaskNode* node = task.detach();
    node->next = nullptr;
    (head_ == nullptr ? head_ : tail_->next) = node;
    tail_ = node;
  }
  // Null if the list is empty.
  AnyRunnable pop() noexcept {
    TaskNode* node = head_;
    if (node != nullptr) head_ = node->next;
    return AnyRunnable::adopt(node);
  }

 private:
  TaskNode* head_ = nullptr;
  TaskNode* tail_ = nullptr;
};

}  // namespace internal
}  // namespace netty
