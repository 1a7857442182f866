// whenAll() and whenAny() run tasks side by side, on the executor of the task that awaits them.
//
//   auto [user, orders] = co_await whenAll(fetchUser(id), fetchOrders(id));
//   auto [index, reply] = co_await whenAny(ask(primary), ask(replica));
//
// They take tasks and futures, or a vector of tasks. Each starts in order, and runs up to its first wait before the
// next starts. When they end, for whatever reason, every task has unwound: see TaskScope. A task that gives nothing
// counts as giving std::monostate.
#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "netty_cpp/transport/coroutine/task_scope.h"

namespace netty {
namespace internal {

template <class T>
using ValueOf = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

// Gives up the futures among some arguments, as an interrupted wait would, but for those whose values are handed out.
class Unclaimed {
 public:
  Unclaimed() = default;
  Unclaimed(Unclaimed&&) noexcept = default;
  ~Unclaimed() {
    for (const Future<void>& future : futures_) {
      if (future) Strand::abandon(*future.state());
    }
  }

  template <class... Awaitables>
  static Unclaimed among(std::remove_reference_t<Awaitables>&... awaitables) {
    Unclaimed unclaimed;
    unclaimed.futures_ = {toGiveUp(awaitables, !std::is_lvalue_reference_v<Awaitables>)...};
    return unclaimed;
  }
  void claim(size_t index) {
    if (index < futures_.size()) futures_[index] = {};
  }
  void claimAll() { futures_.clear(); }

 private:
  template <class F>
  static Future<void> toGiveUp(const F& awaitable, bool isTemporary) {
    if constexpr (requires { awaitable.state(); }) {
      // The result of a future that has a name may be in use already.
      if (isTemporary || !awaitable.isDone()) return Future<void>(FutureHandle(awaitable.state()));
    }
    return {};
  }

  std::vector<Future<void>> futures_;
};

template <class T>
Task<> storeValue(Task<T> task, std::optional<ValueOf<T>>& value) {
  if constexpr (std::is_void_v<T>) {
    co_await std::move(task);
    value.emplace();
  } else {
    value.emplace(co_await std::move(task));
  }
}

template <class T>
Task<> storeIfFirst(Task<T> task, size_t index, std::optional<std::pair<size_t, ValueOf<T>>>& first, TaskScope& scope) {
  std::optional<ValueOf<T>> value;
  try {
    co_await storeValue(std::move(task), value);
  } catch (...) {
    if (!first) throw;  // How a loser ends is of no interest.
  }
  if (first || !value) co_return;
  first.emplace(index, *std::move(value));
  scope.cancel();
}

template <size_t... kIndexes, class... T>
Task<std::tuple<ValueOf<T>...>> whenAllTasks(std::index_sequence<kIndexes...>, Unclaimed unclaimed, Task<T>... tasks) {
  std::tuple<std::optional<ValueOf<T>>...> values;
  TaskScope scope;
  (scope.spawn(storeValue(std::move(tasks), std::get<kIndexes>(values))), ...);
  co_await scope.join();
  unclaimed.claimAll();
  co_return std::tuple<ValueOf<T>...>(std::move(std::get<kIndexes>(values)).value()...);
}

template <class T>
Task<std::pair<size_t, ValueOf<T>>> whenAnyTask(Unclaimed unclaimed, std::vector<Task<T>> tasks) {
  if (tasks.empty()) throw IllegalArgumentException("whenAny() needs at least one task");
  std::optional<std::pair<size_t, ValueOf<T>>> first;
  TaskScope scope;
  for (size_t i = 0; i < tasks.size(); ++i) scope.spawn(storeIfFirst(std::move(tasks[i]), i, first, scope));
  co_await scope.join();
  unclaimed.claim(first.value().first);
  co_return std::move(first).value();
}

}  // namespace internal

// Gives every value, in the order of the arguments. The first failure cancels the rest, and is thrown.
template <internal::Awaitable... Awaitables>
auto whenAll(Awaitables&&... awaitables) {
  auto unclaimed = internal::Unclaimed::among<Awaitables...>(awaitables...);
  return internal::whenAllTasks(std::index_sequence_for<Awaitables...>(), std::move(unclaimed),
                                internal::asTask(std::forward<Awaitables>(awaitables))...);
}

template <class T>
Task<std::vector<internal::ValueOf<T>>> whenAll(std::vector<Task<T>> tasks) {
  std::vector<std::optional<internal::ValueOf<T>>> slots(tasks.size());
  TaskScope scope;
  for (size_t i = 0; i < tasks.size(); ++i) scope.spawn(internal::storeValue(std::move(tasks[i]), slots[i]));
  co_await scope.join();
  std::vector<internal::ValueOf<T>> values;
  values.reserve(slots.size());
  for (auto& slot : slots) values.push_back(std::move(slot).value());
  co_return values;
}

// Gives the index and the value of the first to end, or throws its failure. The rest are cancelled. With no tasks it
// throws IllegalArgumentException.
template <class T>
auto whenAny(std::vector<Task<T>> tasks) {
  return internal::whenAnyTask({}, std::move(tasks));
}

// They must all give the same type.
template <internal::Awaitable First, internal::Awaitable... Rest>
auto whenAny(First&& first, Rest&&... rest) {
  auto unclaimed = internal::Unclaimed::among<First, Rest...>(first, rest...);
  std::vector<decltype(internal::asTask(std::forward<First>(first)))> tasks;
  tasks.push_back(internal::asTask(std::forward<First>(first)));
  (tasks.push_back(internal::asTask(std::forward<Rest>(rest))), ...);
  return internal::whenAnyTask(std::move(unclaimed), std::move(tasks));
}

}  // namespace netty
