import java.util.concurrent.TimeUnit;

/** An EmbeddedScript with the frozen clock that 4.1.48 lacks, and the step `advance MILLISECONDS`. */
abstract class ClockedScript extends EmbeddedScript {
  ClockedScript() {
    embedded.freezeTime();
  }

  @Override
  void perform(Step step) throws Exception {
    if (step.get(0).equals("advance")) {
      embedded.advanceTimeBy(step.integer(1), TimeUnit.MILLISECONDS);
    } else {
      super.perform(step);
    }
  }
}
