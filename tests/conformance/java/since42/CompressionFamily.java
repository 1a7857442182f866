import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.compression.Lz4FrameDecoder;
import io.netty.handler.codec.compression.Lz4FrameEncoder;
import io.netty.handler.codec.compression.Lz4XXHash32;
import io.netty.handler.codec.compression.SnappyFrameDecoder;
import io.netty.handler.codec.compression.SnappyFrameEncoder;
import net.jpountz.lz4.LZ4Factory;

/** scenarios/compression.txt describes the steps. */
final class CompressionFamily extends EmbeddedScript {
  private final StringBuilder output = new StringBuilder();

  @Override
  ChannelHandler makeHandler(Step words) {
    boolean isPlain = words.words().size() == 1;
    return switch (words.get(0)) {
      case "lz4" -> isPlain ? new Lz4FrameDecoder() : new Lz4FrameDecoder(words.flag(1));
      case "snappy" -> isPlain ? new SnappyFrameDecoder() : new SnappyFrameDecoder(words.flag(1));
      case "snappyEncoder" -> new SnappyFrameEncoder();
      default -> new Lz4FrameEncoder(
          LZ4Factory.fastestInstance(), false, words.integer(1), new Lz4XXHash32(0x9747b28c), words.integer(2));
    };
  }

  @Override
  void onMessage(Object msg) {
    output.append(Notation.bytesOf((ByteBuf) msg));
  }

  @Override
  void onReadComplete() {
    if (output.length() > 0) Driver.trace("output " + Notation.escapeBytes(output));
    output.setLength(0);
  }

  @Override
  void onError(Throwable cause) {
    onReadComplete();
    Driver.trace(Driver.nameOf(cause));
  }
}
