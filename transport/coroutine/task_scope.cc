#include "netty_cpp/transport/coroutine/task_scope.h"

#include <cassert>
#include <vector>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {

using internal::Strand;

namespace {

// Starting and ending a child each take some stack, as does each level below it.
constexpr int32_t kMaxScopeDepth = 256;
constexpr int32_t kMaxNestedSpawnsByChildren = 16;
constinit thread_local int32_t nestedSpawnsByChildren = 0;

Strand& runningStrand() {
  if (Strand::running() == nullptr) throw IllegalStateException("a TaskScope must be a local variable of a Task");
  if (Strand::running()->depth() >= kMaxScopeDepth) {
    throw IllegalStateException(fmt::format("TaskScopes, whenAll() and whenAny() nest only {} deep", kMaxScopeDepth));
  }
  return *Strand::running();
}

Throwable scopeEnded() { return CancellationException("the task's scope has been cancelled"); }

}  // namespace

TaskScope::TaskScope() : parent_(runningStrand()) {}

TaskScope::~TaskScope() {
  cancelled_ = true;
  // A child leaves the list as it ends. None of them is running, since a parent never runs inside its child.
  while (!children_.empty()) Ref(*children_.back())->finishNow(scopeEnded());
  if (failure_)
    InternalLogger("netty.TaskScope")
        .warn("A child task failed and nobody joined it: {}", failure_.toStringWithOrigin());
}

void TaskScope::spawn(Task<> task) {
  assert(parent_->executor().inEventLoop());
  if (cancelled_) return;
  const auto child = children_.insert(children_.end(), make<Strand>(parent_->executor(), parent_));
  std::coroutine_handle<> start;
  try {
    start = runChild(*this, child, std::move(task)).start;
  } catch (...) {
    children_.erase(child);
    throw;
  }
  if (Strand::running() == parent_.get()) return (*child)->run(start);
  if (nestedSpawnsByChildren >= kMaxNestedSpawnsByChildren) return (*child)->runNextTurn(start);
  ++nestedSpawnsByChildren;
  (*child)->run(start);
  --nestedSpawnsByChildren;
}

internal::Detached TaskScope::runChild(TaskScope& scope, Children::iterator child, Task<> task) {
  Throwable failure;
  try {
    Task<>::Awaiter awaiter(std::move(task), **child);
    co_await awaiter;
  } catch (...) {
    failure = Throwable::current();
  }
  scope.children_.erase(child);
  if (failure && !scope.failure_ && !(scope.cancelled_ && failure.is<CancellationException>())) {
    scope.failure_ = failure;
    scope.cancel();
  }
  if (scope.children_.empty() && scope.emptied_) std::exchange(scope.emptied_, {}).trySuccess();
}

void TaskScope::cancel() {
  if (std::exchange(cancelled_, true)) return;
  for (const Ref<Strand>& child : std::vector(children_.begin(), children_.end())) {
    child->interrupt(Strand::kWholeStrand, scopeEnded());
  }
}

Task<> TaskScope::join() {
  while (!children_.empty()) {
    if (!emptied_) emptied_ = parent_->executor().newPromise();
    co_await emptied_;
  }
  if (failure_) std::exchange(failure_, {}).rethrow();
}

}  // namespace netty
