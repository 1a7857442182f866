#include "netty_cpp/concurrent/promise_combiner.h"

#include <atomic>
#include <cstdint>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {

// Shared by the combiner and each future's listener. The last of them to report completes the aggregate.
class PromiseCombiner::Tally final : public ReferenceCounted {
 public:
  ~Tally() override {
    if (!aggregate_ && cause_) {
      InternalLogger("netty.PromiseCombiner").warn("A future failed and finish() was never called: {}", cause_);
    }
  }

  void setAggregate(Promise<void> aggregate) { aggregate_ = std::move(aggregate); }
  void expectOneMore() { pending_.fetch_add(1, std::memory_order_relaxed); }

  void countDone(const Throwable& cause) {
    if (cause && !failed_.exchange(true)) cause_ = cause;
    if (pending_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    cause_ ? aggregate_.tryFailure(cause_) : aggregate_.trySuccess();
  }

 private:
  std::atomic<int64_t> pending_ = 1;  // finish() counts as one.
  std::atomic<bool> failed_ = false;
  Throwable cause_;
  Promise<void> aggregate_;
};

PromiseCombiner::PromiseCombiner(EventExecutor& executor) : executor_(executor), tally_(make<Tally>()) {}
PromiseCombiner::PromiseCombiner(PromiseCombiner&&) noexcept = default;
PromiseCombiner& PromiseCombiner::operator=(PromiseCombiner&&) noexcept = default;
PromiseCombiner::~PromiseCombiner() = default;

void PromiseCombiner::checkUsable() const {
  if (!tally_) throw IllegalStateException("this PromiseCombiner is finished already");
  if (!executor_->inEventLoop()) throw IllegalStateException("a PromiseCombiner must be called on its executor");
}

void PromiseCombiner::watch(internal::FutureHandle future) {
  class Listener final : public internal::ListenerNode {
   public:
    explicit Listener(Ref<Tally> tally) : tally_(std::move(tally)) {}
    void notify(internal::FutureState& state) override { tally_->countDone(state.cause()); }

   private:
    Ref<Tally> tally_;
  };

  checkUsable();
  if (future->isVoid()) throw IllegalStateException("a void promise has no outcome to combine; use unvoid()");
  tally_->expectOneMore();
  future->addListener(new Listener(tally_));
}

void PromiseCombiner::finish(Promise<void> aggregatePromise) {
  if (!aggregatePromise) internal::throwNullFuture();
  checkUsable();
  const Ref<Tally> tally = std::move(tally_);
  tally->setAggregate(std::move(aggregatePromise));
  tally->countDone({});
}

}  // namespace netty
