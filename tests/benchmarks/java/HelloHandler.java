import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.nio.charset.StandardCharsets;

/** What the http example's handler does for GET /plaintext and POST /echo. Anything else closes the connection. */
final class HelloHandler extends Pipelines.ClosingHandler {
  private static final byte[] HELLO = "Hello, World!".getBytes(StandardCharsets.US_ASCII);

  private HttpResponse answerAtEnd; // Null while echoing.

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object msg) {
    if (msg instanceof HttpRequest request) {
      begin(ctx, request);
    }
    if (msg instanceof HttpContent content) {
      consume(ctx, content);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.flush();
  }

  private void begin(ChannelHandlerContext ctx, HttpRequest request) {
    if (request.decoderResult().isFailure() || !request.headers().contains(HttpHeaderNames.HOST)) {
      throw new IllegalArgumentException("bad request");
    }
    if (request.uri().equals("/plaintext") && request.method().equals(HttpMethod.GET)) {
      ByteBuf body = ctx.alloc().buffer(HELLO.length).writeBytes(HELLO);
      answerAtEnd = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
      answerAtEnd
          .headers()
          .add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
          .addInt(HttpHeaderNames.CONTENT_LENGTH, HELLO.length);
    } else if (request.uri().equals("/echo") && request.method().equals(HttpMethod.POST)) {
      HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
      head.headers().add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_OCTET_STREAM);
      HttpUtil.setContentLength(head, HttpUtil.getContentLength(request, 0L));
      ctx.write(head, ctx.voidPromise());
    } else {
      throw new IllegalArgumentException("not found: " + request.uri());
    }
  }

  private void consume(ChannelHandlerContext ctx, HttpContent content) {
    if (answerAtEnd == null) {
      ctx.write(content, ctx.voidPromise());
      return;
    }
    content.release();
    if (content instanceof LastHttpContent) {
      HttpResponse response = answerAtEnd;
      answerAtEnd = null;
      ctx.write(response, ctx.voidPromise());
    }
  }
}
