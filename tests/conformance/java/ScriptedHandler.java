import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerAdapter;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandler;
import io.netty.channel.ChannelPromise;
import java.net.SocketAddress;

/** Handlers that report each callback to a ChannelScript. */
class ScriptedHandler extends ChannelHandlerAdapter {
  private ChannelScript script;
  private String name;

  /** The start of the name says which kind. */
  static ChannelHandler create(ChannelScript script, String name) {
    if (name.startsWith("init")) {
      return new ChannelInitializer<Channel>() {
        @Override
        protected void initChannel(Channel channel) {
          script.keep(name, channel.pipeline().firstContext());
          script.callback(name, "initChannel", "", () -> {});
        }
      };
    }
    ScriptedHandler handler =
        name.startsWith("in") ? new Inbound() : name.startsWith("out") ? new OutboundOnly() : new Duplex();
    handler.script = script;
    handler.name = name;
    return handler;
  }

  public void report(String event, Object detail, Runnable passOn) {
    script.callback(name, event, detail, passOn);
  }

  @Override
  public boolean isSharable() {
    return name.startsWith("shared");
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    script.keep(name, ctx);
    report("handlerAdded", "", () -> {});
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    report("handlerRemoved", "", () -> {});
  }

  static class Inbound extends ScriptedHandler implements ChannelInboundHandler {
    public void channelRegistered(ChannelHandlerContext ctx) {
      report("channelRegistered", "", ctx::fireChannelRegistered);
    }

    public void channelUnregistered(ChannelHandlerContext ctx) {
      report("channelUnregistered", "", ctx::fireChannelUnregistered);
    }

    public void channelActive(ChannelHandlerContext ctx) {
      report("channelActive", "", ctx::fireChannelActive);
    }

    public void channelInactive(ChannelHandlerContext ctx) {
      report("channelInactive", "", ctx::fireChannelInactive);
    }

    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      report("channelRead", ChannelScript.describe(msg), () -> ctx.fireChannelRead(msg));
    }

    public void channelReadComplete(ChannelHandlerContext ctx) {
      report("channelReadComplete", "", ctx::fireChannelReadComplete);
    }

    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      report("userEventTriggered", ChannelScript.describe(event), () -> ctx.fireUserEventTriggered(event));
    }

    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
      report("channelWritabilityChanged", ctx.channel().isWritable(), ctx::fireChannelWritabilityChanged);
    }

    @SuppressWarnings("deprecation")
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      report("exceptionCaught", Driver.nameOf(cause), () -> ctx.fireExceptionCaught(cause));
    }
  }

  interface Outbound extends ChannelOutboundHandler {
    void report(String event, Object detail, Runnable passOn);

    default void bind(ChannelHandlerContext ctx, SocketAddress local, ChannelPromise promise) {
      report("bind", "", () -> ctx.bind(local, promise));
    }

    default void connect(ChannelHandlerContext ctx, SocketAddress remote, SocketAddress local, ChannelPromise promise) {
      report("connect", "", () -> ctx.connect(remote, local, promise));
    }

    default void disconnect(ChannelHandlerContext ctx, ChannelPromise promise) {
      report("disconnect", "", () -> ctx.disconnect(promise));
    }

    default void close(ChannelHandlerContext ctx, ChannelPromise promise) {
      report("close", "", () -> ctx.close(promise));
    }

    default void deregister(ChannelHandlerContext ctx, ChannelPromise promise) {
      report("deregister", "", () -> ctx.deregister(promise));
    }

    default void read(ChannelHandlerContext ctx) {
      report("read", "", ctx::read);
    }

    default void write(ChannelHandlerContext ctx, Object msg, ChannelPromise promise) {
      report("write", ChannelScript.describe(msg), () -> ctx.write(msg, promise));
    }

    default void flush(ChannelHandlerContext ctx) {
      report("flush", "", ctx::flush);
    }
  }

  static final class OutboundOnly extends ScriptedHandler implements Outbound {}

  static final class Duplex extends Inbound implements Outbound {}
}
