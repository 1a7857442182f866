import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.FutureListener;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.PromiseCombiner;
import io.netty.util.concurrent.PromiseNotifier;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;

/** The steps of scenarios/promise.txt. */
final class PromiseFamily implements Family {
  private static final EventExecutor EXECUTOR = new DefaultEventExecutor();

  private final Map<String, Promise<Void>> promises = new HashMap<>();
  private final Map<String, FutureListener<Void>> listeners = new HashMap<>();
  private final AtomicInteger queuedSteps = new AtomicInteger();
  private final PromiseCombiner combiner = new PromiseCombiner(EXECUTOR);

  @Override
  public void run(Step step) throws Throwable {
    if (step.get(0).equals("outside")) {
      Driver.attempt(() -> perform(step.slice(1)));
    } else {
      performLater(step);
    }
    Driver.settle(
        () -> {
          while (EXECUTOR.submit(() -> queuedSteps.get() > 0).get()) continue;
        });
  }

  private void performLater(Step step) {
    queuedSteps.incrementAndGet();
    EXECUTOR.execute(
        () -> {
          Driver.attempt(() -> perform(step));
          queuedSteps.decrementAndGet();
        });
  }

  private Promise<Void> promise(String name) {
    return promises.computeIfAbsent(name, unused -> EXECUTOR.newPromise());
  }

  private static Throwable exceptionNamed(String name) {
    return switch (name) {
      case "IOException" -> new IOException();
      case "CancellationException" -> new CancellationException();
      case "IllegalArgumentException" -> new IllegalArgumentException();
      default -> throw new Step.Bad("unknown exception " + name);
    };
  }

  private FutureListener<Void> listener(Step words) {
    return future -> {
      Driver.trace(words.get(0) + " " + Driver.outcomeOf(future) + (EXECUTOR.inEventLoop() ? "" : " outside"));
      if (words.size() == 1) return;
      if (words.get(1).equals("throw")) throw new IllegalStateException();
      Driver.attempt(() -> perform(words.slice(1)));
    };
  }

  private void perform(Step step) throws InterruptedException {
    Promise<Void> self = promise(step.target());
    switch (step.verb()) {
      case "log" -> Driver.trace(step.get(1));
      case "later" -> performLater(step.slice(1));
      case "drop" -> promises.remove(step.get(1));
      case "combine" -> combiner.add((Future<Void>) promise(step.get(1)));
      case "finish" -> combiner.finish(promise(step.get(1)));
      case "state" -> Driver.trace(Driver.outcomeOf(self) + " cancellable=" + self.isCancellable());
      case "trySuccess" -> Driver.trace(self.trySuccess(null));
      case "tryFailure" -> Driver.trace(self.tryFailure(exceptionNamed(step.get(1))));
      case "cancel" -> Driver.trace(self.cancel(false));
      case "setUncancellable" -> Driver.trace(self.setUncancellable());
      case "awaitMillis" -> Driver.trace(self.await(step.integer(1)));
      case "setSuccess" -> self.setSuccess(null);
      case "setFailure" -> self.setFailure(exceptionNamed(step.get(1)));
      case "sync" -> self.sync();
      case "await" -> self.await();
      case "addListener" -> self.addListener(listeners.computeIfAbsent(step.get(1), name -> listener(step.slice(1))));
      case "removeListener" -> self.removeListener(Driver.lookUp(listeners, step.get(1)));
      case "notify" -> self.addListener(new PromiseNotifier<Void, Future<Void>>(promise(step.get(1))));
      default -> throw new Step.Bad("unknown step " + step.verb());
    }
  }
}
