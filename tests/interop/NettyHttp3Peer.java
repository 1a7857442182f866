// Java Netty as an HTTP/3 peer on 127.0.0.1. See http3_test.py for what the client sends and prints.
//   server CERT KEY                     Answers a GET with standard input's bytes, and echoes a POST with its trailers.
//   client PORT TRUST hello|echo|drain
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.http3.*;
import io.netty.handler.codec.quic.*;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.concurrent.*;
import java.util.function.Supplier;

public final class NettyHttp3Peer {
  private static final int FIRST_PART = 10_000;

  private static final class Responder extends Http3RequestStreamInboundHandler {
    private final byte[] download;
    private ChannelFuture lastWrite;

    Responder(byte[] download) {
      this.download = download;
    }

    @Override
    protected void channelRead(ChannelHandlerContext ctx, Http3HeadersFrame frame) {
      CharSequence method = frame.headers().method();
      Http3Headers fields = method == null ? frame.headers() : new DefaultHttp3Headers().status("200");
      lastWrite = ctx.writeAndFlush(new DefaultHttp3HeadersFrame(fields));
      if (method != null && "GET".contentEquals(method)) {
        lastWrite = ctx.writeAndFlush(new DefaultHttp3DataFrame(Unpooled.wrappedBuffer(download)));
      }
    }

    @Override
    protected void channelRead(ChannelHandlerContext ctx, Http3DataFrame frame) {
      lastWrite = ctx.writeAndFlush(frame);
    }

    @Override
    protected void channelInputClosed(ChannelHandlerContext ctx) {
      // Java's FIN would overtake the writes that wait for the window.
      lastWrite.addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
    }
  }

  private static final class Printer extends Http3RequestStreamInboundHandler {
    final CompletableFuture<Void> begun = new CompletableFuture<>();
    final CompletableFuture<Void> whole = new CompletableFuture<>();

    @Override
    protected void channelRead(ChannelHandlerContext ctx, Http3HeadersFrame frame) {
      if (frame.headers().status() == null) {
        System.out.print("sum: " + frame.headers().get("sum"));
      } else if ("200".contentEquals(frame.headers().status())) {
        begun.complete(null);
      } else {
        exceptionCaught(ctx, new IllegalStateException(frame.toString()));
      }
    }

    @Override
    protected void channelRead(ChannelHandlerContext ctx, Http3DataFrame frame) {
      System.out.writeBytes(ByteBufUtil.getBytes(frame.content()));
      frame.release();
    }

    @Override
    protected void channelInputClosed(ChannelHandlerContext ctx) {
      whole.complete(null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      begun.completeExceptionally(cause);
      whole.completeExceptionally(cause);
    }
  }

  private static ChannelHandler adding(Supplier<ChannelHandler> handler) {
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.pipeline().addLast(handler.get());
      }
    };
  }

  private static Channel bind(QuicCodecBuilder<?> codec, QuicSslContextBuilder tls) throws Exception {
    codec.sslContext(tls.applicationProtocols(Http3.supportedApplicationProtocols()).build())
        .maxIdleTimeout(60, TimeUnit.SECONDS)
        .initialMaxData(1 << 22)
        .initialMaxStreamDataBidirectionalLocal(1 << 18)
        .initialMaxStreamDataBidirectionalRemote(1 << 18)
        .initialMaxStreamsBidirectional(10);
    return new Bootstrap()
        .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
        .channel(NioDatagramChannel.class)
        .handler(codec.build())
        .bind("127.0.0.1", 0).sync().channel();
  }

  private static void serve(File cert, File key, byte[] download) throws Exception {
    // The token handler makes the server answer each first packet with a Retry.
    var codec = Http3.newQuicServerCodecBuilder()
        .tokenHandler(InsecureQuicTokenHandler.INSTANCE)
        .handler(adding(() -> new Http3ServerConnectionHandler(adding(() -> new Responder(download)))));
    Channel server = bind(codec, QuicSslContextBuilder.forServer(key, null, cert));
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
    server.closeFuture().sync();
  }

  private static QuicStreamChannel request(QuicChannel connection, String method, String path, Printer printer)
      throws Exception {
    QuicStreamChannel stream = Http3.newRequestStream(connection, printer).get();
    var head = new DefaultHttp3Headers().method(method).scheme("https").authority("127.0.0.1").path(path);
    stream.writeAndFlush(new DefaultHttp3HeadersFrame(head)).sync();
    return stream;
  }

  private static void call(int port, File trust, String mode, byte[] body) throws Exception {
    var goAway = new CompletableFuture<Http3GoAwayFrame>();
    var watcher = new SimpleChannelInboundHandler<Http3GoAwayFrame>() {
      @Override
      protected void channelRead0(ChannelHandlerContext ctx, Http3GoAwayFrame frame) {
        goAway.complete(frame);
      }
    };
    Channel udp = bind(Http3.newQuicClientCodecBuilder(), QuicSslContextBuilder.forClient().trustManager(trust));
    QuicChannel connection = QuicChannel.newBootstrap(udp)
        .handler(new Http3ClientConnectionHandler(watcher, null, null, null, true))
        .remoteAddress(new InetSocketAddress("127.0.0.1", port))
        .connect().get();
    if (mode.equals("hello")) {
      for (int i = 0; i < 250; i++) {
        var printer = new Printer();
        request(connection, "GET", "/plaintext", printer).shutdownOutput();
        printer.whole.get();
      }
    } else {
      var printer = new Printer();
      QuicStreamChannel stream = request(connection, "POST", "/echo", printer);
      stream.writeAndFlush(new DefaultHttp3DataFrame(Unpooled.wrappedBuffer(body, 0, FIRST_PART)));
      printer.begun.get();
      if (mode.equals("drain")) {
        System.err.println("under way");
        if (goAway.get().id() <= stream.streamId()) {
          throw new IllegalStateException("the GOAWAY rules out a request whose answer has begun");
        }
      }
      stream.write(new DefaultHttp3DataFrame(Unpooled.wrappedBuffer(body, FIRST_PART, body.length - FIRST_PART)));
      stream.writeAndFlush(new DefaultHttp3HeadersFrame(new DefaultHttp3Headers().add("sum", "1")))
          .addListener(QuicStreamChannel.SHUTDOWN_OUTPUT);
      printer.whole.get();
    }
    // After a drain, it is the server that closes.
    (mode.equals("drain") ? connection.closeFuture() : connection.close()).sync();
  }

  public static void main(String[] args) {
    try {
      byte[] input = System.in.readAllBytes();
      if (args[0].equals("server")) {
        serve(new File(args[1]), new File(args[2]), input);
      } else {
        call(Integer.parseInt(args[1]), new File(args[2]), args[3], input);
      }
    } catch (Exception error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.out.flush();
    System.exit(0);
  }
}
