import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.handler.codec.stomp.*;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/**
 * Java Netty as a STOMP client: "NettyStomp TCP_PORT WEBSOCKET_PORT". On each port it sends a fixed set of frames. It
 * prints those that come back, and whether each has the body that was sent.
 */
public final class NettyStomp {
  /** The encoder gives a frame's head and body apart, so a frame spans several WebSocket messages. */
  private static final class InWebSocket extends MessageToMessageCodec<WebSocketFrame, ByteBuf> {
    @Override
    protected void encode(ChannelHandlerContext ctx, ByteBuf bytes, List<Object> out) {
      out.add(new BinaryWebSocketFrame(bytes.retain()));
    }

    @Override
    protected void decode(ChannelHandlerContext ctx, WebSocketFrame frame, List<Object> out) {
      out.add(frame.content().retain());
    }
  }

  private static final class Talker extends SimpleChannelInboundHandler<StompFrame> {
    private final Queue<byte[]> bodies = new ArrayDeque<>();

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
      if (ctx.pipeline().get(InWebSocket.class) == null) talk(ctx);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) talk(ctx);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, StompFrame frame) {
      List<String> headers = new ArrayList<>();
      frame.headers().forEach(header -> headers.add(header.getKey() + "=" + header.getValue()));
      boolean isSame = frame.content().equals(Unpooled.wrappedBuffer(bodies.remove()));
      System.out.println(frame.command() + " " + headers + " " + isSame);
      if (bodies.isEmpty()) ctx.close();
    }

    private void talk(ChannelHandlerContext ctx) {
      byte[] noise = new byte[50_000];
      new Random(1).nextBytes(noise);
      send(ctx, StompCommand.CONNECT, new byte[0], "accept-version", "1.2", "note", "a\\cb");
      ctx.write(Unpooled.wrappedBuffer(new byte[] {'\n'})); // A heart-beat.
      send(ctx, StompCommand.SEND, "text".repeat(5000).getBytes(), "destination", "/a", "note", "a\\cb\\n\\\\");
      send(ctx, StompCommand.SEND, noise, "content-length", "50000");
      send(ctx, StompCommand.DISCONNECT, new byte[0]);
    }

    private void send(ChannelHandlerContext ctx, StompCommand command, byte[] body, String... headers) {
      StompFrame frame = new DefaultStompFrame(command, Unpooled.wrappedBuffer(body));
      for (int i = 0; i < headers.length; i += 2) frame.headers().add(headers[i], headers[i + 1]);
      bodies.add(body);
      ctx.writeAndFlush(frame);
    }
  }

  private static void visit(EventLoopGroup group, String port, boolean overWebSocket) throws InterruptedException {
    ChannelHandler initializer = new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        if (overWebSocket) {
          WebSocketClientProtocolConfig config = WebSocketClientProtocolConfig.newBuilder()
              .webSocketUri(URI.create("ws://127.0.0.1:" + port + "/stomp")).subprotocol("v12.stomp").build();
          channel.pipeline().addLast(new HttpClientCodec(), new HttpObjectAggregator(0),
              new WebSocketClientProtocolHandler(config), new InWebSocket());
        }
        channel.pipeline().addLast(new StompSubframeDecoder(), new StompSubframeEncoder(),
            new StompSubframeAggregator(1 << 20), new Talker());
      }
    };
    new Bootstrap().group(group).channel(NioSocketChannel.class).handler(initializer)
        .connect("127.0.0.1", Integer.parseInt(port)).sync().channel().closeFuture().sync();
  }

  public static void main(String[] args) throws InterruptedException {
    EventLoopGroup group = new NioEventLoopGroup(1);
    try {
      visit(group, args[0], false);
      visit(group, args[1], true);
    } finally {
      group.shutdownGracefully(0, 1, java.util.concurrent.TimeUnit.SECONDS);
    }
  }
}
