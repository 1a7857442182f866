import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * "NettyCompression FOLDER NAME..." takes the names Lz4 and Snappy. For each it decodes the file NAME.ours into
 * NAME.plain, and encodes that again into NAME.java. It finds the classes by name, since a release may lack some.
 */
public final class NettyCompression {
  private static void filter(ChannelHandler handler, boolean encodes, Path from, Path to) throws IOException {
    EmbeddedChannel channel = new EmbeddedChannel(handler);
    ByteBuf input = Unpooled.wrappedBuffer(Files.readAllBytes(from));
    if (encodes) {
      channel.writeOutbound(input);
    } else {
      channel.writeInbound(input);
    }
    channel.finish();
    try (OutputStream out = Files.newOutputStream(to)) {
      for (Object msg : encodes ? channel.outboundMessages() : channel.inboundMessages()) {
        ((ByteBuf) msg).readBytes(out, ((ByteBuf) msg).readableBytes());
      }
    }
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    for (int i = 1; i < args.length; i++) {
      String classes = "io.netty.handler.codec.compression." + args[i], files = args[0] + "/" + args[i];
      Object decoder = Class.forName(classes + "FrameDecoder").getConstructor(boolean.class).newInstance(true);
      Object encoder = Class.forName(classes + "FrameEncoder").getConstructor().newInstance();
      filter((ChannelHandler) decoder, false, Path.of(files + ".ours"), Path.of(files + ".plain"));
      filter((ChannelHandler) encoder, true, Path.of(files + ".plain"), Path.of(files + ".java"));
    }
  }
}
