import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;

/** The steps of scenarios/pipeline.txt that need an EmbeddedChannel. */
final class PipelineFamily extends ChannelScript {
  private EmbeddedChannel embedded;
  private boolean hasLoop;
  private boolean runningTasks;
  private boolean unaltered;

  @Override
  public void run(Step step) throws Exception {
    if (embedded == null) {
      hasLoop = !step.get(0).equals("embedded.unregistered");
      channel = embedded = new EmbeddedChannel(hasLoop, step.get(0).equals("embedded.hasDisconnect")) {
        /** As on a real loop, no task starts inside another. */
        @Override
        public void runPendingTasks() {
          if (runningTasks && !unaltered) return;
          runningTasks = true;
          super.runPendingTasks();
          runningTasks = false;
        }

        /** As on a socket, the empty buffer that stands for a cancelled write comes to nothing. */
        @Override
        protected void handleOutboundMessage(Object msg) {
          if (msg != Unpooled.EMPTY_BUFFER || unaltered) super.handleOutboundMessage(msg);
        }
      };
    }
    if (step.target().equals("embedded")) {
      callEmbedded(step);
    } else if (!hasLoop) {
      perform(step);
    } else {
      embedded.eventLoop().execute(() -> Driver.attempt(() -> perform(step)));
      embedded.runPendingTasks();
    }
  }

  private void callEmbedded(Step step) throws Exception {
    switch (step.verb()) {
      case "unregistered", "hasDisconnect" -> {}
      case "unaltered" -> unaltered = true;
      case "register" -> {
        hasLoop = true;
        embedded.register();
      }
      case "writeInbound" -> Driver.trace(embedded.writeInbound(message(step.slice(1))));
      case "writeOutbound" -> Driver.trace(embedded.writeOutbound(message(step.slice(1))));
      case "finish" -> Driver.trace(embedded.finish());
      case "checkException" -> embedded.checkException();
      case "drain" -> {
        for (Object msg; (msg = embedded.readInbound()) != null; ) Driver.trace("inbound " + describe(msg));
        for (Object msg; (msg = embedded.readOutbound()) != null; ) Driver.trace("outbound " + describe(msg));
      }
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }
}
