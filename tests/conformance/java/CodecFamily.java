import io.netty.channel.ChannelHandler;

/** The family of scenarios/codec.txt. */
final class CodecFamily extends EmbeddedScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    return Codecs.create(words);
  }
}
