import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.multipart.*;

/** The same as form_server.cc. */
final class FormHandler extends Pipelines.ClosingHandler {
  private final HttpDataFactory factory = new DefaultHttpDataFactory(false);
  private HttpPostRequestDecoder decoder;

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object msg) {
    if (msg instanceof HttpRequest request) {
      decoder = new HttpPostRequestDecoder(factory, request);
    }
    if (msg instanceof HttpContent content) {
      decoder.offer(content);
      content.release();
    }
    if (!(msg instanceof LastHttpContent)) {
      return;
    }
    long total = 0;
    for (InterfaceHttpData data : decoder.getBodyHttpDatas()) {
      total += data.getName().length() + ((HttpData) data).length();
    }
    decoder.destroy();
    ByteBuf body = ByteBufUtil.writeAscii(ctx.alloc(), Long.toString(total));
    HttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
    HttpUtil.setContentLength(response, body.readableBytes());
    ctx.write(response, ctx.voidPromise());
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.flush();
  }
}
