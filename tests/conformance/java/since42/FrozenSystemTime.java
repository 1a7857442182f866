import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.channel.pool.ChannelPool;
import io.netty.handler.traffic.AbstractTrafficShapingHandler;
import io.netty.util.concurrent.Ticker;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/**
 * Netty's shapers and pools ask System for the time, and not their loop. So their classes are loaded with this class
 * named in place of java/lang/System. The two names are equally long, which keeps the class files valid.
 */
public final class FrozenSystemTime {
  static Ticker clock;

  static {
    redirect(AbstractTrafficShapingHandler.class, "TrafficCounter");
    redirect(ChannelPool.class, "FixedChannelPool$AcquireTask");
    redirect(ChannelPool.class, "FixedChannelPool$TimeoutTask");
  }

  public static long nanoTime() {
    return clock.nanoTime();
  }

  public static long currentTimeMillis() {
    return nanoTime() / 1_000_000;
  }

  private static void redirect(Class<?> neighbour, String name) {
    try (InputStream file = neighbour.getResourceAsStream(name + ".class")) {
      String bytes = new String(file.readAllBytes(), ISO_8859_1).replace("java/lang/System", "FrozenSystemTime");
      MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(bytes.getBytes(ISO_8859_1));
    } catch (IOException | IllegalAccessException cause) {
      throw new ExceptionInInitializerError(cause);
    }
  }
}
