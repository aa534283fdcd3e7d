package fairground.oracle;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An answer records what Hadoop did with a scenario. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class Answer {
  /** Says why the ResourceManager did not start. */
  public String refusal;
  /** Holds an exception that would have stopped the ResourceManager. It ends the run. */
  public Note crash;
  public final List<Decision> decisions = new ArrayList<>();
  /** Holds the queues after each millisecond that changed their figures. */
  public final List<Snapshot> snapshots = new ArrayList<>();
  /** Holds Hadoop's messages about what it refused, and the exceptions that did not stop it. */
  public final List<Note> notes = new ArrayList<>();
  /** Is true if an identity hash was drawn. Another seed might then give another answer. */
  public boolean hashedByIdentity;
  /** Holds the REST API's replies, if they were asked for. */
  public Map<String, ?> views;
  /** Holds the wall time that the ReservationAgent spent on submissions. Only {@link PlanRun} sets it. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public long agentNanos;
  public Timing timing;

  /** Holds the number of containers allocated in the second half of a run, and the wall time that it took. */
  public record Timing(long containers, double seconds) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Decision(
      long timeMs, String kind, String app, String queue, String node, Map<String, Long> resources, String state,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Allocation> allocations) {
    Decision(long timeMs, String kind, String app, String queue, String node, Map<String, Long> resources, String state) {
      this(timeMs, kind, app, queue, node, resources, state, null);
    }
  }

  public record Allocation(long startMs, long endMs, Map<String, Long> resources) {}

  /** Figures are keyed by queue path, and then by the name of the figure. */
  public record Snapshot(long timeMs, Map<String, Map<String, Map<String, Long>>> queues) {}

  public record Note(long timeMs, String text) {}
}
