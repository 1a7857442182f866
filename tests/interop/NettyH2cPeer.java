// Java Netty's Http2ConnectionHandler, with its adapters, after "Upgrade: h2c" on 127.0.0.1.
//   server       Answers a request with its body or, if it has none, its method and URI. Prints "listening on HOST:PORT".
//   client PORT  Upgrades with GET /plaintext, posts standard input to /echo, and prints both bodies.
import io.netty.bootstrap.*;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.*;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http2.*;
import java.net.InetSocketAddress;
import java.util.concurrent.*;

public final class NettyH2cPeer {
  private static final int MAX_BODY = 1 << 24;
  private static final String STREAM_ID = "x-http2-stream-id";
  private static final EventLoopGroup GROUP = new NioEventLoopGroup(1);

  private static Http2ConnectionHandler newHandler(boolean isServer) {
    Http2Connection connection = new DefaultHttp2Connection(isServer);
    return new HttpToHttp2ConnectionHandlerBuilder()
        .connection(connection)
        .frameListener(new InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(MAX_BODY).build())
        .build();
  }

  private static final class Answerer extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (event instanceof HttpServerUpgradeHandler.UpgradeEvent upgrade)
        channelRead0(ctx, upgrade.upgradeRequest());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
      ByteBuf body = request.content().isReadable()
          ? request.content().retain()
          : Unpooled.wrappedBuffer((request.method() + " " + request.uri()).getBytes());
      var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
      response.headers().set(STREAM_ID, request.headers().get(STREAM_ID, "1"));
      ctx.writeAndFlush(response);
    }
  }

  private static void serve() throws Exception {
    ChannelHandler initializer = new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        var codec = new HttpServerCodec();
        var upgrader = new HttpServerUpgradeHandler(codec, protocol -> new Http2ServerUpgradeCodec(newHandler(true)));
        channel.pipeline().addLast(codec, upgrader, new Answerer());
      }
    };
    var bootstrap = new ServerBootstrap().group(GROUP).channel(NioServerSocketChannel.class).childHandler(initializer);
    Channel server = bootstrap.bind("127.0.0.1", 0).sync().channel();
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
  }

  private static void fetch(int port) throws Exception {
    var bodies = new LinkedBlockingQueue<byte[]>();
    ChannelHandler initializer = new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        var codec = new HttpClientCodec();
        var upgrader = new HttpClientUpgradeHandler(codec, new Http2ClientUpgradeCodec(newHandler(false)), MAX_BODY);
        channel.pipeline().addLast(codec, upgrader, new SimpleChannelInboundHandler<FullHttpResponse>() {
          @Override
          protected void channelRead0(ChannelHandlerContext ctx, FullHttpResponse response) {
            bodies.add(response.headers().contains(STREAM_ID) ? ByteBufUtil.getBytes(response.content()) : new byte[0]);
          }
        });
      }
    };
    var bootstrap = new Bootstrap().group(GROUP).channel(NioSocketChannel.class).handler(initializer);
    Channel channel = bootstrap.connect("127.0.0.1", port).sync().channel();
    for (byte[] body : new byte[][] {new byte[0], System.in.readAllBytes()}) {
      var request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, body.length > 0 ? HttpMethod.POST : HttpMethod.GET,
          body.length > 0 ? "/echo" : "/plaintext", Unpooled.wrappedBuffer(body));
      request.headers().set("host", "127.0.0.1").set("x-http2-scheme", "http").set("content-length", body.length);
      channel.writeAndFlush(request).sync();
      System.out.writeBytes(bodies.take());
    }
    System.out.flush();
  }

  public static void main(String[] args) throws Exception {
    if (args[0].equals("server")) {
      serve();
      return;
    }
    try {
      fetch(Integer.parseInt(args[1]));
    } finally {
      GROUP.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }
  }
}
