package fairground.oracle;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What Hadoop did with a scenario. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class Answer {
  /** Why the ResourceManager did not start. */
  public String refusal;
  /** The exception that would have brought the ResourceManager down, which ends the run. */
  public Note crash;
  public final List<Decision> decisions = new ArrayList<>();
  /** The queues after each millisecond that changed their figures. */
  public final List<Snapshot> snapshots = new ArrayList<>();
  /** Hadoop's own words for what it refused, and the exceptions that it survived. */
  public final List<Note> notes = new ArrayList<>();
  /** Whether an identity hash was drawn, so that another seed might give another answer. */
  public boolean hashedByIdentity;
  /** The REST API's replies, if they were asked for. */
  public Map<String, ?> views;
  /** The wall time that the agent spent on submissions, where a plan was driven directly. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public long agentNanos;
  public Timing timing;

  /** The containers allocated in the second half of a run, and the wall time that it took. */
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
