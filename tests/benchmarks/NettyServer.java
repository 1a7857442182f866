import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.util.Version;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Java Netty's side of the benchmarks, on one thread. "NettyServer PROTOCOL TRANSPORT" serves on a free loopback port;
 * "NettyServer describe" prints Netty's version and the transports that work. Transports are reached by reflection, so
 * that this compiles against 4.1 and 4.2 with or without them.
 */
public final class NettyServer {
  @ChannelHandler.Sharable
  private static final class EchoHandler extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      ctx.write(msg, ctx.voidPromise());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      ctx.flush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      System.err.println(cause);
      ctx.close();
    }
  }

  private static final class FramesInitializer extends ChannelInitializer<Channel> {
    private final ChannelHandler prepender = new LengthFieldPrepender(4);
    private final ChannelHandler echo = new EchoHandler();

    @Override
    protected void initChannel(Channel channel) {
      channel.pipeline().addLast(new LengthFieldBasedFrameDecoder((1 << 20) + 4, 0, 4, 0, 4), prepender, echo);
    }
  }

  private static final Map<String, Supplier<ChannelHandler>> PROTOCOLS =
      Map.of("echo", EchoHandler::new, "frames", FramesInitializer::new);

  private record Transport(String name, String classPrefix, String channelClass) {
    boolean isAvailable() throws ReflectiveOperationException {
      try {
        return name.equals("nio") || (Boolean) load(classPrefix).getMethod("isAvailable").invoke(null);
      } catch (ClassNotFoundException absent) {
        return false;
      }
    }

    EventLoopGroup newGroup() throws ReflectiveOperationException {
      if (!name.equals("io_uring")) {
        return (EventLoopGroup) load(classPrefix + "EventLoopGroup").getConstructor(int.class).newInstance(1);
      }
      Object factory = load(classPrefix + "IoHandler").getMethod("newFactory").invoke(null);
      var constructor = load("MultiThreadIoEventLoopGroup").getConstructor(int.class, load("IoHandlerFactory"));
      return (EventLoopGroup) constructor.newInstance(1, factory);
    }
  }

  private static final List<Transport> TRANSPORTS =
      List.of(
          new Transport("nio", "nio.Nio", "socket.nio.NioServerSocketChannel"),
          new Transport("epoll", "epoll.Epoll", "epoll.EpollServerSocketChannel"),
          new Transport("io_uring", "uring.IoUring", "uring.IoUringServerSocketChannel"));

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName("io.netty.channel." + name);
  }

  private static void describe() throws ReflectiveOperationException {
    Version version = Version.identify().get("netty-transport");
    System.out.println(version == null ? "unknown" : version.artifactVersion());
    for (Transport transport : TRANSPORTS) {
      if (transport.isAvailable()) {
        System.out.println(transport.name());
      }
    }
  }

  private static void serve(ChannelHandler handler, Transport transport) throws Exception {
    Channel server =
        new ServerBootstrap()
            .group(transport.newGroup())
            .channel(load(transport.channelClass()).asSubclass(ServerChannel.class))
            .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(handler)
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
    server.closeFuture().sync();
  }

  public static void main(String[] args) throws Exception {
    if (args[0].equals("describe")) {
      describe();
      return;
    }
    serve(
        PROTOCOLS.get(args[0]).get(),
        TRANSPORTS.stream().filter(each -> each.name().equals(args[1])).findAny().orElseThrow());
  }
}
