// TaskScope runs child tasks beside the task that makes it, on the same executor, and never lets them outlive it.
//
//   std::vector<Reply> replies;  // What the children use is declared before the scope.
//   TaskScope scope;
//   for (const Request& request : requests) scope.spawn(ask(request, replies));
//   co_await scope.join();
//
// However its block ends, the destructor cancels the children that are left, and has them unwind before it returns.
// Their waits throw CancellationException, so a child must not catch that and wait again in a loop.
// The first child that fails cancels the others, and join() throws that failure.
//
// Ownership: make it as a local variable of a Task. Only that task and its children may use it.
#pragma once

#include <concepts>
#include <list>
#include <utility>

#include "netty_cpp/transport/coroutine/spawn.h"

namespace netty {

class TaskScope {
 public:
  // Throws IllegalStateException outside a Task, or in a task that is 256 scopes deep.
  TaskScope();
  TaskScope(const TaskScope&) = delete;
  // A child's failure that join() has not thrown is logged.
  ~TaskScope();

  // Runs the task up to its first wait, before it returns. A scope that has been cancelled drops the task instead.
  // Where children spawn each other without waiting, every 17th starts in the executor's next turn.
  void spawn(Task<> task);
  // For a lambda that returns a Task. Its captures live until that ends.
  template <std::invocable Callable>
  void spawn(Callable callable) {
    spawn(internal::callAndAwait(std::move(callable)));
  }

  // Waits until every child has ended.
  Task<> join();
  // Makes the children's waits throw, from now on. That does not count as their failure.
  void cancel();

 private:
  using Children = std::list<Ref<internal::Strand>>;

  static internal::Detached runChild(TaskScope& scope, Children::iterator child, Task<> task);

  const Ref<internal::Strand> parent_;
  Children children_;
  Promise<void> emptied_;  // Null unless join() has had to wait.
  Throwable failure_;
  bool cancelled_ = false;
};

}  // namespace netty
