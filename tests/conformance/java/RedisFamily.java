import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.redis.*;

/** scenarios/redis.txt describes the steps. */
final class RedisFamily extends EchoingScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    return switch (words.get(0)) {
      case "encoder" -> new RedisEncoder();
      case "strings" -> new RedisBulkStringAggregator();
      case "arrays" -> new RedisArrayAggregator();
      default -> words.size() > 1
          ? new RedisDecoder(words.integer(1), FixedRedisMessagePool.INSTANCE, words.flag(2))
          : new RedisDecoder();
    };
  }

  @Override
  Object makeMessage(String word) throws Exception {
    if (word.startsWith("simple:")) return new SimpleStringRedisMessage(textOf(word.substring(7)));
    return super.makeMessage(word);
  }

  @Override
  String describe(Object msg) {
    if (msg instanceof AbstractStringRedisMessage m) return m.getClass().getSimpleName() + " " + bytesOf(m.content());
    if (msg instanceof IntegerRedisMessage m) return "integer " + m.value();
    if (msg instanceof ArrayHeaderRedisMessage m) return "array of " + m.length();
    if (msg instanceof BulkStringHeaderRedisMessage m) return "string of " + m.bulkStringLength();
    if (msg instanceof FullBulkStringRedisMessage m) return m.isNull() ? "null string" : "string " + bytesOf(m);
    if (msg instanceof BulkStringRedisContent m) {
      return (m instanceof LastBulkStringRedisContent ? "last " : "piece ") + bytesOf(m);
    }
    if (!(msg instanceof ArrayRedisMessage array)) return super.describe(msg);
    String text = array.isNull() ? "null array" : "array";
    for (RedisMessage child : array.children()) text += " (" + describe(child) + ")";
    return text;
  }
}
