import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.stomp.*;

/** scenarios/stomp.txt describes the steps. */
final class StompFamily extends EchoingScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    if (words.get(0).equals("encoder")) return new StompSubframeEncoder();
    if (words.get(0).equals("aggregator")) return new StompSubframeAggregator(words.integer(1));
    if (words.size() == 1) return new StompSubframeDecoder();
    return new StompSubframeDecoder(words.integer(1), words.integer(2), words.flag(3));
  }

  @Override
  void perform(Step step) throws Exception {
    if (!step.get(0).equals("frame")) {
      super.perform(step);
      return;
    }
    var body = Notation.buffer(Notation.unescapeBytes(step.get(2)));
    StompFrame frame = new DefaultStompFrame(StompCommand.valueOf(step.get(1)), body);
    for (int i = 3; i < step.size(); i += 2) frame.headers().add(textOf(step.get(i)), textOf(step.get(i + 1)));
    write(frame);
    pipeline.flush();
  }

  @Override
  String describe(Object msg) {
    if (!(msg instanceof StompSubframe subframe)) return super.describe(msg);
    String text = "";
    if (subframe.decoderResult().isFailure()) text += "failed " + Driver.nameOf(subframe.decoderResult().cause()) + " ";
    if (msg instanceof StompHeadersSubframe head) {
      text += head.command();
      for (var entry : head.headers()) text += " " + bytesOf(entry.getKey()) + "=" + bytesOf(entry.getValue());
    }
    if (msg instanceof StompContentSubframe body) {
      text += (body instanceof LastStompContentSubframe ? "(last " : "(piece ") + bytesOf(body) + ")";
    }
    return text;
  }
}
