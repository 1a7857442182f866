import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.CombinedChannelDuplexHandler;
import io.netty.handler.codec.ByteToMessageCodec;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DelimiterBasedFrameDecoder;
import io.netty.handler.codec.FixedLengthFrameDecoder;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.ReplayingDecoder;
import io.netty.handler.codec.base64.Base64Decoder;
import io.netty.handler.codec.base64.Base64Dialect;
import io.netty.handler.codec.base64.Base64Encoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32FrameDecoder;
import io.netty.handler.codec.protobuf.ProtobufVarint32LengthFieldPrepender;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import io.netty.handler.flow.FlowControlHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.List;

/** The handlers that scenarios/codec.txt can add. */
final class Codecs {
  static ChannelHandler create(Step step) {
    return switch (step.get(0)) {
      case "fixed" -> new FixedLengthFrameDecoder(step.integer(1));
      case "line" -> new LineBasedFrameDecoder(step.integer(1), step.flag(2), step.flag(3));
      case "delimiter" -> new DelimiterBasedFrameDecoder(step.integer(1), step.flag(2), step.flag(3),
          step.slice(4).words().stream().map(Notation::unescapeBytes).map(Notation::buffer).toArray(ByteBuf[]::new));
      case "length" -> new LengthFieldBasedFrameDecoder(order(step.get(1)), step.integer(2), step.integer(3),
          step.integer(4), step.integer(5), step.integer(6), step.flag(7));
      case "prepender" -> new LengthFieldPrepender(order(step.get(1)), step.integer(2), step.integer(3), step.flag(4));
      case "varint" -> new ProtobufVarint32FrameDecoder();
      case "varintPrepender" -> new ProtobufVarint32LengthFieldPrepender();
      case "stringDecoder" -> new StringDecoder(Charset.forName(step.get(1)));
      case "stringEncoder" -> new StringEncoder(Charset.forName(step.get(1)));
      case "base64Decoder" -> new Base64Decoder(Base64Dialect.valueOf(step.get(1)));
      case "base64Encoder" -> new Base64Encoder(step.flag(1), Base64Dialect.valueOf(step.get(2)));
      case "combined" -> new CombinedChannelDuplexHandler<>(new FixedLengthFrameDecoder(2), new LengthFieldPrepender(1));
      case "flow", "flow2" -> new FlowControlHandler();
      case "consolidate" -> new FlushConsolidationHandler(step.integer(1), step.flag(2));
      case "pairs" -> new Pairs(step.flag(1));
      case "shorts" -> new Shorts();
      case "letters" -> new Letters();
      case "replaying" -> new Replaying();
      default -> throw new Step.Bad("unknown handler " + step.get(0));
    };
  }

  private static ByteOrder order(String word) {
    return word.equals("little") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  private static final class Pairs extends ByteToMessageDecoder {
    Pairs(boolean single) {
      setSingleDecode(single);
    }

    @Override
    protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
      int first = in.getByte(in.readerIndex());
      if (first == '?') {
        out.add(0);
      } else if (first >= 'a') {
        if (in.readableBytes() >= 2) out.add(in.readRetainedSlice(2));
      } else {
        in.skipBytes(1);
        if (first == 'R') ctx.pipeline().remove(this);
        if (first != '_') out.add(first);
        if (first == '!') throw new IllegalStateException();
      }
    }

    @Override
    protected void decodeLast(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
      out.add(in.readableBytes());
    }
  }

  private static final class Shorts extends ByteToMessageCodec<Integer> {
    @Override
    protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
      if (in.readableBytes() >= 2) out.add((int) in.readShort());
    }

    @Override
    protected void encode(ChannelHandlerContext ctx, Integer msg, ByteBuf out) {
      if (msg < 0) throw new IllegalArgumentException();
      if (msg > 0) out.writeShort(msg);
    }
  }

  private static final class Letters extends MessageToMessageCodec<String, String> {
    @Override
    protected void decode(ChannelHandlerContext ctx, String msg, List<Object> out) {
      for (char letter : msg.toCharArray()) {
        if (letter == '!') throw new IllegalStateException();
        out.add((int) letter);
      }
    }

    @Override
    protected void encode(ChannelHandlerContext ctx, String msg, List<Object> out) {
      decode(ctx, msg, out);
    }
  }

  private static final class Replaying extends ReplayingDecoder<Boolean> {
    private int length;

    Replaying() {
      super(false);
    }

    @Override
    protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
      if (!state()) {
        if (in.getByte(in.readerIndex()) == '?') return;
        int name = in.bytesBefore((byte) '=');
        length = in.skipBytes(name + 1).readUnsignedShort();
        Driver.trace("header " + name + " " + length);
        checkpoint(true);
      }
      out.add(in.readRetainedSlice(length));
      checkpoint(false);
    }
  }
}
