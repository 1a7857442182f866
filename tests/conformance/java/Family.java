/** One object runs one scenario. The family "foo" is the class FooFamily. cpp/family.h is the counterpart. */
interface Family {
  /** What this throws is traced. */
  void run(Step step) throws Throwable;

  /** Cleans up, and may still trace. */
  default void close() throws Throwable {}
}
