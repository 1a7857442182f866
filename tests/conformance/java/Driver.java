import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.concurrent.Future;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.LogManager;

/** Runs scenarios from standard input on Java Netty, and prints their traces. runner/drivers.py has the protocol. */
public final class Driver {
  interface Action {
    void run() throws Throwable;
  }

  private static final List<String> stepTrace = new ArrayList<>();
  private static final StringBuilder output = new StringBuilder();

  static synchronized void trace(Object line) {
    stepTrace.add(String.valueOf(line));
    Driver.class.notifyAll();
  }

  /** Runs the action, and traces what it throws. */
  static void attempt(Action action) {
    try {
      action.run();
    } catch (Step.Bad | LinkageError bad) {
      trace("broken: " + bad.getMessage());
    } catch (InvocationTargetException wrapper) {
      trace("throws " + nameOf(wrapper.getCause()));
    } catch (Throwable thrown) {
      trace("throws " + nameOf(thrown));
    }
  }

  /** Repeats the barrier until it has twice in a row let nothing new into the trace. */
  static void settle(Action barrier) throws Throwable {
    for (int quiet = 0; quiet < 2; ) {
      int before = traceSize();
      barrier.run();
      quiet = traceSize() == before ? quiet + 1 : 0;
    }
  }

  /** Waits until the current step has traced a line that starts with these words. */
  static synchronized void awaitTrace(Step words) throws InterruptedException {
    String start = String.join(" ", words.words());
    long deadline = System.nanoTime() + 10_000_000_000L;
    while (stepTrace.stream().noneMatch(line -> line.startsWith(start))) {
      if (System.nanoTime() - deadline > 0) throw new Step.Bad("never traced: " + start);
      Driver.class.wait(1000);
    }
  }

  /** The name of the exception's class, or of its nearest base that callers are meant to catch. */
  static String nameOf(Throwable cause) {
    Class<?> type = cause.getClass();
    while (!Modifier.isPublic(type.getModifiers()) || type == ArrayIndexOutOfBoundsException.class) {
      type = type.getSuperclass();
    }
    return type == SocketException.class ? "IOException" : type.getSimpleName();
  }

  static String outcomeOf(Future<?> future) {
    if (!future.isDone()) return "pending";
    if (future.isCancelled()) return "cancelled";
    return future.isSuccess() ? "success" : "failure " + nameOf(future.cause());
  }

  /** The entry of a map that the scenario names. */
  static <T> T lookUp(Map<String, T> map, String name) {
    if (!map.containsKey(name)) throw new Step.Bad("unknown name " + name);
    return map.get(name);
  }

  private static synchronized int traceSize() {
    return stepTrace.size();
  }

  private static synchronized void endStep() {
    stepTrace.forEach(line -> output.append("| ").append(line).append('\n'));
    output.append(".\n");
    stepTrace.clear();
  }

  public static void main(String[] args) throws Exception {
    LogManager.getLogManager().reset(); // Scenarios provoke warnings on purpose.
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String name; (name = input.readLine()) != null; ) {
      List<Step> steps = new ArrayList<>();
      for (String line; !(line = input.readLine()).equals("end"); ) steps.add(new Step(List.of(line.split(" "))));
      String className = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Family";
      Family family = (Family) Class.forName(className).getDeclaredConstructor().newInstance();
      for (Step step : steps) {
        attempt(() -> family.run(step));
        endStep();
      }
      attempt(family::close);
      endStep();
      System.out.write(output.toString().getBytes(UTF_8));
      System.out.flush();
      output.setLength(0);
    }
    System.exit(0);
  }
}
