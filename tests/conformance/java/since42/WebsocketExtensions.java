import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.handler.codec.http.websocketx.extensions.*;
import io.netty.handler.codec.http.websocketx.extensions.compression.*;
import java.util.List;
import java.util.Map;

/** The extension handlers of scenarios/websocket.txt, and x-flip. cpp/websocket_family.cc explains them. */
final class WebsocketExtensions {
  private static final WebSocketExtensionData FLIP = new WebSocketExtensionData("x-flip", Map.of("by", "32"));

  private static WebSocketFrame flipped(WebSocketFrame frame) {
    ByteBuf bytes = frame.content().copy();
    for (int i = 0; i < bytes.writerIndex(); i++) bytes.setByte(i, bytes.getByte(i) ^ 0x20);
    int rsv = frame.rsv() ^ WebSocketExtension.RSV2;
    return frame instanceof TextWebSocketFrame
        ? new TextWebSocketFrame(frame.isFinalFragment(), rsv, bytes)
        : new ContinuationWebSocketFrame(frame.isFinalFragment(), rsv, bytes);
  }

  private static final class Flip implements WebSocketServerExtension, WebSocketClientExtension {
    static Flip of(WebSocketExtensionData data) {
      return data.name().equals(FLIP.name()) && data.parameters().equals(FLIP.parameters()) ? new Flip() : null;
    }

    @Override
    public int rsv() {
      return RSV2;
    }

    @Override
    public WebSocketExtensionData newReponseData() {
      return FLIP;
    }

    @Override
    public WebSocketExtensionEncoder newExtensionEncoder() {
      return new WebSocketExtensionEncoder() {
        @Override
        protected void encode(ChannelHandlerContext ctx, WebSocketFrame frame, List<Object> out) {
          boolean isData = frame instanceof TextWebSocketFrame || frame instanceof ContinuationWebSocketFrame;
          out.add(isData ? flipped(frame) : frame.retain());
        }
      };
    }

    @Override
    public WebSocketExtensionDecoder newExtensionDecoder() {
      return new WebSocketExtensionDecoder() {
        @Override
        protected void decode(ChannelHandlerContext ctx, WebSocketFrame frame, List<Object> out) {
          out.add((frame.rsv() & RSV2) != 0 ? flipped(frame) : frame.retain());
        }
      };
    }
  }

  private static final class ClientFlipHandshaker implements WebSocketClientExtensionHandshaker {
    @Override
    public WebSocketExtensionData newRequestData() {
      return FLIP;
    }

    @Override
    public WebSocketClientExtension handshakeExtension(WebSocketExtensionData data) {
      return Flip.of(data);
    }
  }

  private record Filters(WebSocketExtensionFilter encoderFilter, WebSocketExtensionFilter decoderFilter)
      implements WebSocketExtensionFilterProvider {
    Filters(Map<String, String> options) {
      this(frame -> options.containsKey("skipShort") && frame.content().readableBytes() < 4,
          frame -> options.containsKey("keepCompressed"));
    }
  }

  static ChannelHandler forServer(Map<String, String> options, int max) {
    return new WebSocketServerExtensionHandler(Flip::of,
        new PerMessageDeflateServerExtensionHandshaker(6, options.containsKey("window"),
            Integer.parseInt(options.getOrDefault("peerWindow", "15")), options.containsKey("afresh"),
            options.containsKey("peerAfresh"), new Filters(options), max),
        new DeflateFrameServerExtensionHandshaker(6, new Filters(options), max));
  }

  static ChannelHandler forClient(Map<String, String> options, int max) {
    return new WebSocketClientExtensionHandler(new ClientFlipHandshaker(),
        new PerMessageDeflateClientExtensionHandshaker(6, options.containsKey("window"),
            Integer.parseInt(options.getOrDefault("peerWindow", "15")), options.containsKey("afresh"),
            options.containsKey("peerAfresh"), new Filters(options), max),
        new DeflateFrameClientExtensionHandshaker(6, options.containsKey("webkit"), new Filters(options), max));
  }
}
