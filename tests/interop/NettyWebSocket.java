import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.handler.codec.http.websocketx.extensions.compression.*;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * Java Netty as a WebSocket peer. Both sides print whether compression was agreed.
 *
 * <p>"server" prints its port, echoes one connection, and prints its close status. "client URL COMPRESS" sends a fixed
 * set of frames, and prints those that come back.
 */
public final class NettyWebSocket {
  private static final int MAX_MESSAGE = 1 << 20;

  private static final class Echo extends SimpleChannelInboundHandler<WebSocketFrame> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, WebSocketFrame frame) {
      ChannelFuture sent = ctx.writeAndFlush(frame.retainedDuplicate());
      if (frame instanceof CloseWebSocketFrame close) {
        printCompression(ctx);
        System.out.println("close " + close.statusCode());
        sent.addListener(future -> ctx.channel().parent().close());
      }
    }
  }

  private static final class Talker extends SimpleChannelInboundHandler<WebSocketFrame> {
    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (event != WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) return;
      ctx.write(new PingWebSocketFrame(Unpooled.copiedBuffer("ping", StandardCharsets.UTF_8)));
      ctx.write(new TextWebSocketFrame(false, 0, "h\u00e9llo, "));
      ctx.write(new ContinuationWebSocketFrame(true, 0, "world"));
      ctx.write(new TextWebSocketFrame("h\u00e9llo, world"));
      ctx.write(new BinaryWebSocketFrame(Unpooled.copiedBuffer("ab".repeat(20_000), StandardCharsets.UTF_8)));
      ctx.writeAndFlush(new CloseWebSocketFrame(4000, "done"));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, WebSocketFrame frame) {
      if (frame instanceof CloseWebSocketFrame close) {
        printCompression(ctx);
        System.out.println("close " + close.statusCode() + " " + close.reasonText());
      } else {
        System.out.println(frame.getClass().getSimpleName() + " " + frame.content().toString(StandardCharsets.UTF_8));
      }
    }
  }

  private static void printCompression(ChannelHandlerContext ctx) {
    System.out.println(ctx.pipeline().toString().contains("PerMessageDeflateDecoder") ? "compressed" : "plain");
  }

  private static ChannelHandler initializer(Consumer<ChannelPipeline> setUp) {
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        setUp.accept(channel.pipeline());
      }
    };
  }

  private static Channel listen(EventLoopGroup group) throws InterruptedException {
    WebSocketServerProtocolConfig config = WebSocketServerProtocolConfig.newBuilder().websocketPath("/")
        .allowExtensions(true).maxFramePayloadLength(MAX_MESSAGE).handleCloseFrames(false).build();
    Channel server = new ServerBootstrap().group(group).channel(NioServerSocketChannel.class)
        .childHandler(initializer(pipeline -> pipeline.addLast(new HttpServerCodec(), new HttpObjectAggregator(0),
            new WebSocketServerCompressionHandler(), new WebSocketServerProtocolHandler(config), new Echo())))
        .bind("127.0.0.1", 0).sync().channel();
    System.out.println(((InetSocketAddress) server.localAddress()).getPort());
    return server;
  }

  private static Channel connect(EventLoopGroup group, URI uri, boolean compress) throws InterruptedException {
    WebSocketClientProtocolConfig config = WebSocketClientProtocolConfig.newBuilder().webSocketUri(uri)
        .allowExtensions(compress).handleCloseFrames(false).dropPongFrames(false).build();
    return new Bootstrap().group(group).channel(NioSocketChannel.class).handler(initializer(pipeline -> {
      pipeline.addLast(new HttpClientCodec(), new HttpObjectAggregator(0));
      if (compress) pipeline.addLast(WebSocketClientCompressionHandler.INSTANCE);
      pipeline.addLast(new WebSocketClientProtocolHandler(config), new Talker());
    })).connect(uri.getHost(), uri.getPort()).sync().channel();
  }

  public static void main(String[] args) throws InterruptedException {
    EventLoopGroup group = new NioEventLoopGroup(1);
    try {
      Channel channel = args[0].equals("server") ? listen(group)
                                                 : connect(group, URI.create(args[1]), Boolean.parseBoolean(args[2]));
      channel.closeFuture().sync();
    } finally {
      group.shutdownGracefully(0, 1, java.util.concurrent.TimeUnit.SECONDS);
    }
  }
}
