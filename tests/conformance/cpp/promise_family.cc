// The steps of scenarios/promise.txt.

#include <atomic>
#include <map>

#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/concurrent/promise_combiner.h"
#include "netty_cpp/concurrent/promise_notifier.h"
#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

Throwable exceptionNamed(const std::string& name) {
  if (name == "IOException") return IOException("scripted");
  if (name == "CancellationException") return CancellationException("scripted");
  if (name == "IllegalArgumentException") return IllegalArgumentException("scripted");
  throw BadStep{"unknown exception " + name};
}

class PromiseFamily final : public Family {
 public:
  ~PromiseFamily() override {
    group_.submit([this] { ended_ = true; }).sync();
  }

  void run(const Step& step) override {
    if (step[0] == "outside") {
      attempt([&] { perform(step.slice(1)); });
    } else {
      performLater(step);
    }
    settle([&] {
      while (group_.submit([this] { return queuedSteps_ > 0; }).get()) continue;
    });
  }

 private:
  class Listener final : public FutureListener<void> {
   public:
    Listener(PromiseFamily& family, Step words) : family_(family), words_(std::move(words)) {}

    void operationComplete(const Future<void>& future) override {
      if (family_.ended_) return;  // Only here does a promise that is dropped fail.
      trace(fmt::format("{} {}{}", words_[0], outcomeOf(future), family_.executor_.inEventLoop() ? "" : " outside"));
      if (words_.size() == 1) return;
      if (words_[1] == "throw") throw IllegalStateException("scripted");
      attempt([&] { family_.perform(words_.slice(1)); });
    }

   private:
    PromiseFamily& family_;
    Step words_;
  };

  void performLater(const Step& step) {
    ++queuedSteps_;
    executor_.execute([this, step] {
      attempt([&] { perform(step); });
      --queuedSteps_;
    });
  }

  Promise<void> promise(const std::string& name) {
    Promise<void>& promise = promises_[name];
    if (!promise) promise = executor_.newPromise<void>();
    return promise;
  }

  void perform(const Step& step) {
    const std::string verb = step.verb();
    if (verb == "log") return trace(step[1]);
    if (verb == "later") return performLater(step.slice(1));
    if (verb == "drop") return static_cast<void>(promises_.erase(step[1]));
    if (verb == "combine") return combiner_.add(promise(step[1]));
    if (verb == "finish") return combiner_.finish(promise(step[1]));
    const Promise<void> self = promise(step.target());
    if (verb == "state") return trace(fmt::format("{} cancellable={}", outcomeOf(self), self.isCancellable()));
    if (verb == "trySuccess") return trace(fmt::format("{}", self.trySuccess()));
    if (verb == "tryFailure") return trace(fmt::format("{}", self.tryFailure(exceptionNamed(step[1]))));
    if (verb == "cancel") return trace(fmt::format("{}", self.cancel()));
    if (verb == "setUncancellable") return trace(fmt::format("{}", self.setUncancellable()));
    if (verb == "awaitMillis") return trace(fmt::format("{}", self.await(std::chrono::milliseconds(step.number(1)))));
    if (verb == "setSuccess") {
      self.setSuccess();
    } else if (verb == "setFailure") {
      self.setFailure(exceptionNamed(step[1]));
    } else if (verb == "sync") {
      self.sync();
    } else if (verb == "await") {
      self.await();
    } else if (verb == "addListener") {
      const auto entry = listeners_.try_emplace(step[1], make<Listener>(*this, step.slice(1))).first;
      self.addListener(entry->second);
    } else if (verb == "removeListener") {
      self.removeListener(*lookUp(listeners_, step[1]));
    } else if (verb == "notify") {
      self.addListener(make<PromiseNotifier<void>>(promise(step[1])));
    } else {
      throw BadStep{"unknown step " + verb};
    }
  }

  bool ended_ = false;
  std::atomic<int> queuedSteps_ = 0;
  DefaultEventExecutorGroup group_{1};  // Outlives the promises, and runs the listeners of those left pending.
  EventExecutor& executor_ = group_.next();
  std::map<std::string, Promise<void>> promises_;
  std::map<std::string, Ref<Listener>> listeners_;
  PromiseCombiner combiner_{executor_};
};

const bool kPromiseRegistered = registerFamily<PromiseFamily>("promise");

}  // namespace
}  // namespace netty::conformance
