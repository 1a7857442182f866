// Java Netty as an HTTP peer on 127.0.0.1.
//   server h1|h2 [CERT KEY]    Answers every request with standard input's bytes, and prints "listening on HOST:PORT".
//   client h1|h2 PORT [TRUST]  Posts standard input to /echo, and prints the answer's body.
import io.netty.bootstrap.*;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.*;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http2.*;
import io.netty.handler.ssl.*;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

public final class NettyHttpPeer {
  private static final int MAX_BODY = 1 << 24;
  private static final EventLoopGroup GROUP = new NioEventLoopGroup(1);

  private static ChannelHandler initializer(Consumer<ChannelPipeline> setUp) {
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        setUp.accept(channel.pipeline());
      }
    };
  }

  // Debian builds Netty without ALPN, so this asks the JDK for it.
  private static SslHandler withAlpn(SslHandler handler, boolean http2) {
    var parameters = handler.engine().getSSLParameters();
    parameters.setApplicationProtocols(new String[] {http2 ? "h2" : "http/1.1"});
    handler.engine().setSSLParameters(parameters);
    return handler;
  }

  private static void serve(boolean http2, SslContext tls, byte[] body) throws Exception {
    Consumer<ChannelPipeline> answer = pipeline -> pipeline.addLast(
        new HttpObjectAggregator(MAX_BODY),
        new SimpleChannelInboundHandler<FullHttpRequest>() {
          @Override
          protected void channelRead0(ChannelHandlerContext ctx, FullHttpRequest request) {
            var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
            HttpUtil.setContentLength(response, body.length);
            ctx.writeAndFlush(response);
          }
        });
    ChannelHandler stream = initializer(p -> answer.accept(p.addLast(new Http2StreamFrameToHttpObjectCodec(true))));
    Channel server = new ServerBootstrap()
        .group(GROUP)
        .channel(NioServerSocketChannel.class)
        .childHandler(initializer(pipeline -> {
          if (tls != null) {
            pipeline.addLast(withAlpn(tls.newHandler(pipeline.channel().alloc()), http2));
          }
          if (http2) {
            pipeline.addLast(Http2FrameCodecBuilder.forServer().build(), new Http2MultiplexHandler(stream));
          } else {
            answer.accept(pipeline.addLast(new HttpServerCodec()));
          }
        }))
        .bind("127.0.0.1", 0).sync().channel();
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
  }

  private static byte[] post(boolean http2, int port, SslContext tls, byte[] body) throws Exception {
    var answer = new CompletableFuture<byte[]>();
    Consumer<ChannelPipeline> collect = pipeline -> pipeline.addLast(
        new HttpObjectAggregator(MAX_BODY),
        new SimpleChannelInboundHandler<FullHttpResponse>() {
          @Override
          protected void channelRead0(ChannelHandlerContext ctx, FullHttpResponse response) {
            answer.complete(ByteBufUtil.getBytes(response.content()));
          }
        });
    Channel channel = new Bootstrap()
        .group(GROUP)
        .channel(NioSocketChannel.class)
        .handler(initializer(pipeline -> {
          if (tls != null) {
            pipeline.addLast(withAlpn(tls.newHandler(pipeline.channel().alloc(), "127.0.0.1", port), http2));
          }
          if (http2) {
            pipeline.addLast(
                Http2FrameCodecBuilder.forClient().build(), new Http2MultiplexHandler(initializer(pushed -> {})));
          } else {
            collect.accept(pipeline.addLast(new HttpClientCodec()));
          }
        }))
        .connect("127.0.0.1", port).sync().channel();
    if (http2) {
      channel = new Http2StreamChannelBootstrap(channel)
          .handler(initializer(p -> collect.accept(p.addLast(new Http2StreamFrameToHttpObjectCodec(false)))))
          .open().get();
    }
    var request =
        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/echo", Unpooled.wrappedBuffer(body));
    request.headers().set("host", "127.0.0.1").set("content-length", body.length);
    channel.writeAndFlush(request).sync();
    return answer.get();
  }

  public static void main(String[] args) throws Exception {
    boolean http2 = args[1].equals("h2");
    byte[] body = System.in.readAllBytes();
    if (args[0].equals("server")) {
      boolean secure = args.length > 2;
      serve(http2, secure ? SslContextBuilder.forServer(new File(args[2]), new File(args[3])).build() : null, body);
      return;
    }
    try {
      var tls = args.length > 3 ? SslContextBuilder.forClient().trustManager(new File(args[3])).build() : null;
      System.out.writeBytes(post(http2, Integer.parseInt(args[2]), tls, body));
      System.out.flush();
    } finally {
      GROUP.shutdownGracefully(0, 0, java.util.concurrent.TimeUnit.SECONDS);
    }
  }
}
