import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.json.JsonObjectDecoder;

/** scenarios/json.txt describes the steps. */
final class JsonFamily extends EmbeddedScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    return new JsonObjectDecoder(words.integer(1), words.flag(2));
  }
}
