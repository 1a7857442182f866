import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.util.AsciiString;

/** What the grpc example's handler does for a call of Echo. Anything else closes the stream. */
@ChannelHandler.Sharable
final class GrpcEchoHandler extends Pipelines.ClosingHandler {
  private static final AsciiString PATH = AsciiString.cached("/echo.Echo/Echo");
  private static final AsciiString GRPC = AsciiString.cached("application/grpc");
  private static final AsciiString STATUS = AsciiString.cached("grpc-status");
  private static final AsciiString OK = AsciiString.cached("0");

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object msg) {
    if (msg instanceof Http2HeadersFrame head) {
      begin(ctx, head.headers());
    } else if (msg instanceof Http2DataFrame data) {
      ctx.write(new DefaultHttp2DataFrame(data.content()), ctx.voidPromise());
      if (data.isEndStream()) {
        ctx.write(new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().add(STATUS, OK), true), ctx.voidPromise());
      }
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.flush();
  }

  private static void begin(ChannelHandlerContext ctx, Http2Headers request) {
    if (!HttpMethod.POST.asciiName().contentEquals(request.method())
        || !AsciiString.of(request.get(HttpHeaderNames.CONTENT_TYPE)).startsWith(GRPC)
        || !PATH.contentEquals(request.path())) {
      throw new IllegalArgumentException("not a call of Echo");
    }
    Http2Headers head = new DefaultHttp2Headers().status(HttpResponseStatus.OK.codeAsText());
    ctx.write(new DefaultHttp2HeadersFrame(head.add(HttpHeaderNames.CONTENT_TYPE, GRPC)), ctx.voidPromise());
  }
}
