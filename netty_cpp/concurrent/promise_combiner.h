// PromiseCombiner completes one promise when several futures are done: with success, or with the first failure.
//
//   PromiseCombiner combiner(ctx.executor());
//   combiner.addAll(ctx.write(head), ctx.write(body));
//   combiner.finish(promise);
//
// Call it on its executor; any other thread gets IllegalStateException. The futures may complete on any thread, and
// after the combiner is gone.
#pragma once

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/concurrent/promise.h"

namespace netty {

class PromiseCombiner {
 public:
  explicit PromiseCombiner(EventExecutor& executor);
  PromiseCombiner(PromiseCombiner&&) noexcept;
  PromiseCombiner& operator=(PromiseCombiner&&) noexcept;
  ~PromiseCombiner();

  // Takes a future or a promise of any type. Throws IllegalStateException after finish().
  template <class T, internal::HandleKind kKind, class Self, class View>
  void add(const internal::FutureApi<T, kKind, Self, View>& future) {
    watch(internal::FutureHandle(future.state()));
  }
  template <class... Futures>
  void addAll(const Futures&... futures) {
    (add(futures), ...);
  }

  // May be called once. With nothing added, the promise succeeds at once.
  void finish(Promise<void> aggregatePromise);

 private:
  class Tally;

  void checkUsable() const;
  void watch(internal::FutureHandle future);

  Ref<EventExecutor> executor_;
  Ref<Tally> tally_;  // Null once finished.
};

}  // namespace netty
