import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketServerCompressionHandler;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import java.io.IOException;
import java.util.function.Consumer;

/** For each example, the same handlers in the same order. */
final class Pipelines {
  @ChannelHandler.Sharable
  static class ClosingHandler extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      // wrk leaves in the middle of its requests.
      if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
        System.err.println(cause);
      }
      ctx.close();
    }
  }

  @ChannelHandler.Sharable
  private static final class EchoHandler extends ClosingHandler {
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      ctx.write(msg, ctx.voidPromise());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      ctx.flush();
    }
  }

  private static final class StreamInitializer extends ChannelInitializer<Channel> {
    @Override
    protected void initChannel(Channel stream) {
      stream
          .pipeline()
          .addLast(
              new Http2StreamFrameToHttpObjectCodec(true), new HttpServerExpectContinueHandler(), new HelloHandler());
    }
  }

  private static final ChannelHandler ECHO = new EchoHandler();
  private static final ChannelHandler GRPC_ECHO = new GrpcEchoHandler();

  static Consumer<ChannelPipeline> named(String protocol) {
    return switch (protocol) {
      case "echo" -> pipeline -> pipeline.addLast(ECHO);
      case "frames" -> Pipelines::frames;
      case "http" -> Pipelines::http;
      case "multipart" -> pipeline -> pipeline.addLast(new HttpServerCodec(), new FormHandler());
      case "http2" -> pipeline -> http2(pipeline, new StreamInitializer());
      case "grpc" -> pipeline -> http2(pipeline, GRPC_ECHO);
      case "mqtt" -> pipeline -> pipeline.addLast(new MqttDecoder(), MqttEncoder.INSTANCE, new MqttSink());
      case "websocket" -> Pipelines::websocket;
      default -> throw new IllegalArgumentException("unknown protocol " + protocol);
    };
  }

  private static void frames(ChannelPipeline pipeline) {
    pipeline.addLast(new LengthFieldBasedFrameDecoder((1 << 20) + 4, 0, 4, 0, 4), new LengthFieldPrepender(4), ECHO);
  }

  private static void http(ChannelPipeline pipeline) {
    pipeline.addLast(
        new HttpServerCodec(),
        new HttpServerKeepAliveHandler(),
        new HttpServerExpectContinueHandler(),
        new HelloHandler());
  }

  private static void http2(ChannelPipeline pipeline, ChannelHandler forStreams) {
    pipeline.addLast(
        Http2FrameCodecBuilder.forServer().build(),
        new Http2MultiplexHandler(forStreams),
        new ClosingHandler());
  }

  private static void websocket(ChannelPipeline pipeline) {
    pipeline.addLast(
        new HttpServerCodec(),
        new HttpServerKeepAliveHandler(),
        new HttpObjectAggregator(8192),
        new WebSocketServerCompressionHandler(),
        new WebSocketServerProtocolHandler("/echo", null, true),
        new WebSocketFrameAggregator(4 << 20),
        ECHO);
  }
}
