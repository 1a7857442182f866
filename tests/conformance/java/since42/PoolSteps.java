import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.local.LocalAddress;
import io.netty.channel.pool.*;
import io.netty.util.concurrent.Future;
import java.util.*;

/** The steps of scenarios/handlers.txt for pools. cpp/pool_steps.cc is the counterpart. */
final class PoolSteps implements ChannelPoolHandler {
  private final EventLoop loop;
  private final List<Channel> channels = new ArrayList<>();
  private final Set<Integer> sick = new HashSet<>();
  private final List<Future<Channel>> acquires = new ArrayList<>();
  private SimpleChannelPool pool;

  PoolSteps(EventLoop loop) {
    this.loop = loop;
  }

  void run(Step step) throws InterruptedException {
    switch (step.verb()) {
      case "simple", "fixed" -> create(step);
      case "acquire" -> {
        Future<Channel> future = pool.acquire();
        acquires.add(future);
        String caller = "caller " + acquires.size() + " ";
        future.addListener(
            done -> Driver.trace(caller + (done.isSuccess() ? "has " + numberOf(future.getNow()) : Driver.outcomeOf(done))));
      }
      case "cancel" -> acquires.get(step.integer(1) - 1).cancel(false);
      case "close" -> pool.closeAsync().await(); // Netty closes the idle channels on another thread.
      case "count" -> Driver.trace("on loan " + ((FixedChannelPool) pool).acquiredChannelCount());
      case "sicken" -> sick.add(step.integer(1));
      case "release", "giveBack", "hangUp" -> {
        if (step.integer(1) > channels.size()) {
          Driver.trace("no such channel");
        } else if (step.verb().equals("release")) {
          pool.release(channels.get(step.integer(1) - 1)).addListener(done -> Driver.trace("release " + Driver.outcomeOf(done)));
        } else if (step.verb().equals("giveBack")) {
          pool.release(channels.get(step.integer(1) - 1));
        } else {
          channels.get(step.integer(1) - 1).close();
        }
      }
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }

  private void create(Step step) {
    ChannelFactory<Channel> factory = () -> new EmbeddedChannel(false, false);
    Bootstrap bootstrap = new Bootstrap().group(loop).disableResolver().remoteAddress(LocalAddress.ANY).channelFactory(factory);
    ChannelHealthChecker isHealthy = channel -> loop.newSucceededFuture(channel.isActive() && !sick.contains(numberOf(channel)));
    pool = step.verb().equals("simple")
        ? new SimpleChannelPool(bootstrap, this, isHealthy, step.flag(1), step.flag(2))
        : new FixedChannelPool(bootstrap, this, isHealthy,
            FixedChannelPool.AcquireTimeoutAction.valueOf(step.get(5).toUpperCase(Locale.ROOT)), step.integer(6),
            step.integer(3), step.integer(4), step.flag(1), step.flag(2));
  }

  private int numberOf(Channel channel) {
    return channels.indexOf(channel) + 1;
  }

  @Override
  public void channelCreated(Channel channel) {
    channels.add(channel);
    Driver.trace("created " + numberOf(channel));
    channel.closeFuture().addListener(done -> Driver.trace("closed " + numberOf(channel)));
  }

  @Override
  public void channelAcquired(Channel channel) {
    Driver.trace("acquired " + numberOf(channel));
  }

  @Override
  public void channelReleased(Channel channel) {
    Driver.trace("released " + numberOf(channel));
  }
}
