import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import java.util.List;

/** Netty's transports, reached by reflection, so that this compiles against 4.1 and 4.2 with or without them. */
record Transport(String name, String classPrefix, String channelName) {
  static final List<Transport> ALL =
      List.of(
          new Transport("nio", "nio.Nio", "socket.nio.NioServerSocketChannel"),
          new Transport("epoll", "epoll.Epoll", "epoll.EpollServerSocketChannel"),
          new Transport("io_uring", "uring.IoUring", "uring.IoUringServerSocketChannel"));

  static Transport named(String name) {
    return ALL.stream().filter(each -> each.name.equals(name)).findAny().orElseThrow();
  }

  boolean isAvailable() throws ReflectiveOperationException {
    try {
      return name.equals("nio") || (Boolean) load(classPrefix).getMethod("isAvailable").invoke(null);
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  EventLoopGroup newGroup(int threads) throws ReflectiveOperationException {
    if (!name.equals("io_uring")) {
      return (EventLoopGroup) load(classPrefix + "EventLoopGroup").getConstructor(int.class).newInstance(threads);
    }
    Object factory = load(classPrefix + "IoHandler").getMethod("newFactory").invoke(null);
    var constructor = load("MultiThreadIoEventLoopGroup").getConstructor(int.class, load("IoHandlerFactory"));
    return (EventLoopGroup) constructor.newInstance(threads, factory);
  }

  Class<? extends ServerChannel> serverChannel() throws ClassNotFoundException {
    return load(channelName).asSubclass(ServerChannel.class);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName("io.netty.channel." + name);
  }
}
