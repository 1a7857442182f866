import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The steps of scenarios/socket.txt: one NioSocketChannel, and a plain blocking socket as its peer. */
@SuppressWarnings("deprecation")
final class SocketFamily extends ChannelScript {
  private static final InetSocketAddress FREE_PORT = new InetSocketAddress("127.0.0.1", 0);
  private static final EventLoop FIRST_LOOP = new NioEventLoopGroup(1).next();
  private static final EventLoop OTHER_LOOP = new NioEventLoopGroup(1).next();

  private final List<Closeable> resources = new ArrayList<>();
  private EventLoop loop = FIRST_LOOP; // The channel's.
  private ChannelFuture connecting;
  private ServerSocket listener;
  private SocketAddress peerAddress;
  private Socket peer;
  private String read;

  @Override
  public void run(Step line) throws Throwable {
    int until = line.words().indexOf("until");
    Step step = until < 0 ? line : line.slice(0, until);
    if (step.target().equals("peer")) {
      performOnPeer(step);
    } else if (step.get(0).equals("accept")) {
      ServerBootstrap bootstrap = new ServerBootstrap().group(loop).channel(NioServerSocketChannel.class);
      Channel server = bootstrap.childHandler(handler("init")).bind(FREE_PORT).sync().channel();
      resources.add(server::close);
      peer = connectedTo(server.localAddress());
      Driver.awaitTrace(new Step(List.of("init")));
    } else if (step.get(0).equals("move")) {
      loop = OTHER_LOOP;
      loop.register(promise(step.get(1))).await();
    } else {
      loop.submit(() -> Driver.attempt(() -> perform(step))).sync();
    }
    if (until >= 0) Driver.awaitTrace(line.slice(until + 1));
    // A timer, unlike a task, makes the loop poll its sockets first.
    Driver.settle(() -> loop.schedule(() -> {}, 2, TimeUnit.MILLISECONDS).sync());
    if (read != null) Driver.trace(read); // Last, so that its place does not depend on timing.
    read = null;
  }

  @Override
  public void close() throws IOException {
    stopped = true;
    if (channel != null) channel.close().awaitUninterruptibly();
    for (Closeable resource : resources) resource.close();
  }

  @Override
  void perform(Step step) throws Exception {
    SocketChannel socket = (SocketChannel) channel;
    switch (step.get(0)) {
      case "connect" -> connecting = watch(step.get(1),
          new Bootstrap().group(loop).channel(NioSocketChannel.class).handler(handler("init")).connect(peerAddress));
      case "otherThread" -> {
        Thread thread = new Thread(() -> Driver.attempt(() -> perform(step.slice(1))));
        thread.start();
        thread.join();
      }
      case "cancelConnect" -> Driver.trace(connecting.cancel(false));
      case "socket.allowHalfClosure" -> socket.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
      case "socket.connectTimeout" -> socket.config().setConnectTimeoutMillis(step.integer(1));
      case "socket.connectAgain" -> socket.connect(peerAddress, promise(step.get(1)));
      case "socket.shutdownOutput" -> socket.shutdownOutput(promise(step.get(1)));
      case "socket.shutdownInput" -> socket.shutdownInput(promise(step.get(1)));
      default -> {
        if (step.target().equals("peer")) performOnPeer(step);
        else super.perform(step);
      }
    }
  }

  private Socket adopt(Socket socket) throws IOException {
    resources.add(socket);
    socket.setSoTimeout(10_000);
    socket.setTcpNoDelay(true);
    return socket;
  }

  private Socket connectedTo(SocketAddress address) throws IOException {
    Socket socket = adopt(new Socket());
    socket.connect(address);
    return socket;
  }

  private void performOnPeer(Step step) throws IOException {
    switch (step.verb()) {
      case "refuse" -> {
        Socket bound = adopt(new Socket());
        bound.bind(FREE_PORT);
        peerAddress = bound.getLocalSocketAddress();
      }
      case "listen", "stall" -> {
        resources.add(listener = new ServerSocket(0, 1, FREE_PORT.getAddress()));
        listener.setSoTimeout(10_000);
        peerAddress = listener.getLocalSocketAddress();
        // The queue holds one more than the backlog. Once it is full, Linux drops further requests.
        for (int i = 0; step.verb().equals("stall") && i < 2; i++) connectedTo(peerAddress);
      }
      case "accept" -> peer = adopt(listener.accept());
      case "send" -> peer.getOutputStream().write(message(step.slice(1)).toString(UTF_8).getBytes(UTF_8));
      case "read" -> read =
          "peer got " + describe(Unpooled.wrappedBuffer(peer.getInputStream().readNBytes(step.integer(1))));
      case "shutdownOutput" -> peer.shutdownOutput();
      case "close", "reset" -> {
        peer.setSoLinger(step.verb().equals("reset"), 0);
        peer.close();
      }
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }
}
