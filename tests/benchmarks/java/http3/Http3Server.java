import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http3.Http3;
import io.netty.handler.codec.http3.Http3FrameToHttpObjectCodec;
import io.netty.handler.codec.http3.Http3ServerConnectionHandler;
import io.netty.handler.codec.quic.EpollQuicUtils;
import io.netty.handler.codec.quic.FlushStrategy;
import io.netty.handler.codec.quic.QuicChannelOption;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/**
 * "Http3Server CERTIFICATE KEY" serves HTTP/3 on a free loopback port, on one thread of epoll, with the windows and the
 * packet size of the http3 example. It has a folder of its own because only Netty 4.2 can compile it.
 */
public final class Http3Server {
  private static final ChannelHandler STREAMS =
      new ChannelInitializer<Channel>() {
        @Override
        protected void initChannel(Channel stream) {
          stream
              .pipeline()
              .addLast(
                  new Http3FrameToHttpObjectCodec(true), new HttpServerExpectContinueHandler(), new HelloHandler());
        }
      };

  private static final ChannelHandler CONNECTIONS =
      new ChannelInitializer<Channel>() {
        @Override
        protected void initChannel(Channel connection) {
          connection.pipeline().addLast(new Http3ServerConnectionHandler(STREAMS));
        }
      };

  public static void main(String[] args) throws Exception {
    ChannelHandler codec =
        Http3.newQuicServerCodecBuilder()
            .sslContext(
                QuicSslContextBuilder.forServer(new File(args[1]), null, new File(args[0]))
                    .applicationProtocols(Http3.supportedApplicationProtocols())
                    .build())
            .maxIdleTimeout(30, TimeUnit.SECONDS)
            .initialMaxData(10 << 20)
            .initialMaxStreamDataBidirectionalRemote(1 << 20)
            .initialMaxStreamsBidirectional(100)
            .maxSendUdpPayloadSize(1452)
            .flushStrategy(FlushStrategy.afterNumBytes(1 << 20))
            // Sending 16 segments at a time took less CPU than sending 44, the most that fit.
            .option(QuicChannelOption.SEGMENTED_DATAGRAM_PACKET_ALLOCATOR, EpollQuicUtils.newSegmentedAllocator(16))
            .handler(CONNECTIONS)
            .build();
    Channel server =
        new Bootstrap()
            .group(Transport.named("epoll").newGroup(1))
            .channel(EpollDatagramChannel.class)
            .option(EpollChannelOption.UDP_GRO, true)
            .option(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(64 << 10).maxMessagesPerRead(128))
            .handler(codec)
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
    server.closeFuture().sync();
  }
}
