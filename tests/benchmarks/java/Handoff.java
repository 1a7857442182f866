import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** The same as handoff.cc: two event loops hand tasks to each other. */
final class Handoff {
  private static final int CHAINS = 256;

  private volatile boolean stopping;
  private final AtomicLong total = new AtomicLong();
  private final CountDownLatch finished = new CountDownLatch(CHAINS);

  private void pass(EventLoop to, EventLoop from, long hops) {
    to.execute(
        () -> {
          if (!to.inEventLoop()) {
            throw new IllegalStateException("a task ran on the wrong thread");
          }
          if (!stopping) {
            pass(from, to, hops + 1);
            return;
          }
          total.addAndGet(hops);
          finished.countDown();
        });
  }

  static void takeTurns(EventLoopGroup group) throws IOException, InterruptedException {
    EventLoop first = group.next();
    EventLoop second = group.next();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("ready");
    for (String line; (line = input.readLine()) != null; ) {
      long start = System.nanoTime();
      Handoff relay = new Handoff();
      for (int chain = 0; chain < CHAINS; chain++) {
        relay.pass(first, second, 1);
      }
      Thread.sleep((long) (Double.parseDouble(line) * 1000));
      relay.stopping = true;
      relay.finished.await();
      System.out.println("{\"messages\": " + relay.total + ", \"seconds\": " + (System.nanoTime() - start) / 1e9 + "}");
    }
    group.shutdownGracefully();
  }
}
