package fairground.oracle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** Plays the Spark driver of an app whose tasks run in executors, as docs/reference/elastic.md describes. */
final class Executors {
  private static final long NEVER = Long.MAX_VALUE;

  /** Describes the containers that YARN is asked for. */
  final Application.Stage request = new Application.Stage(new Question.Stage());
  private final Question.Executors spec;
  private final List<Application.Stage> stages;
  private final Predicate<String> isComplete;
  private final int slots;
  private final Map<ContainerId, Executor> held = new LinkedHashMap<>();
  private final Deque<Executor> withFreeSlots = new ArrayDeque<>();
  private final PriorityQueue<Work> running = new PriorityQueue<>(Comparator.comparingLong(Work::endMs).thenComparingLong(Work::serial));
  private long started;
  private boolean begun;
  private boolean adjusting;
  private int target;
  private int step;
  private long nextIncreaseMs;
  private int outstanding;

  private static final class Executor {
    int busy;
    long idleMs = Hooks.nowMs;
  }

  private record Work(long endMs, long serial, Application.Stage stage, Executor on) {}

  /** Wanted is null if the ask has not changed. */
  record Call(Integer wanted, List<ContainerId> releases) {}

  Executors(Question.Executors spec, List<Application.Stage> stages, Predicate<String> isComplete) {
    this.spec = spec;
    this.stages = stages;
    this.isComplete = isComplete;
    slots = Integer.parseInt(spec.resources.get("vcores"));
    request.spec.resources = spec.resources;
    request.spec.label = spec.label;
    request.spec.duration = new Question.Duration("forever");
  }

  void restart() {
    target = Math.max(spec.min, spec.count);
    step = 1;
    nextIncreaseMs = NEVER;
    outstanding = 0;
    adjusting = false;
  }

  void granted(ContainerId id) {
    finishDueTasks();
    var executor = new Executor();
    held.put(id, executor);
    withFreeSlots.add(executor);
    outstanding = Math.max(outstanding - 1, 0);
    assignTasks(Hooks.nowMs);
  }

  void ended(ContainerId id) {
    finishDueTasks();
    Executor gone = held.remove(id);
    withFreeSlots.remove(gone);
    running.stream().filter(work -> work.on == gone).forEach(work -> work.stage.running--);
    running.removeIf(work -> work.on == gone);
    assignTasks(Hooks.nowMs);
  }

  /** Ends the tasks that are due, in order of time, and fills their slots at once. */
  void finishDueTasks() {
    while (!running.isEmpty() && running.peek().endMs <= Hooks.nowMs) {
      long timeMs = running.peek().endMs;
      while (!running.isEmpty() && running.peek().endMs == timeMs) {
        Work work = running.poll();
        if (work.on.busy-- == slots) {
          withFreeSlots.add(work.on);
        }
        work.on.idleMs = timeMs;
        work.stage.running--;
        work.stage.completed++;
      }
      assignTasks(timeMs);
    }
  }

  /** Gives free slots to the tasks that are ready, and returns how many still wait. */
  private int assignTasks(long timeMs) {
    int backlog = 0;
    for (Application.Stage stage : stages) {
      int waiting = begun && isComplete.test(stage.spec.after) ? stage.spec.count - stage.completed - stage.running : 0;
      adjusting |= waiting > 0;
      for (; waiting > 0 && !withFreeSlots.isEmpty(); waiting--) {
        Executor executor = withFreeSlots.poll();
        if (++executor.busy < slots) {
          withFreeSlots.add(executor);
        }
        stage.running++;
        running.add(new Work(timeMs + stage.spec.duration.ms, started++, stage, executor));
      }
      backlog += waiting;
    }
    if (backlog == 0) {
      step = 1;
      nextIncreaseMs = NEVER;
    } else if (nextIncreaseMs == NEVER) {
      nextIncreaseMs = timeMs + spec.backlogTimeout.ms;
    }
    return backlog;
  }

  Call heartbeat() {
    begun = true;
    int needed = (assignTasks(Hooks.nowMs) + running.size() + slots - 1) / slots;
    var releases = new ArrayList<ContainerId>();
    if (spec.max != null && adjusting) {
      adjust(needed);
      held.forEach((id, executor) -> {
        if (executor.busy == 0 && executor.idleMs + spec.idleTimeout.ms <= Hooks.nowMs && held.size() - releases.size() > target) {
          releases.add(id);
        }
      });
    }
    int wanted = Math.max(target - held.size(), 0);
    boolean unchanged = wanted == outstanding;
    outstanding = wanted;
    return new Call(unchanged ? null : wanted, releases);
  }

  private void adjust(int needed) {
    int goal = Math.min(Math.max(needed, spec.min), spec.max);
    if (needed < target) {
      target = goal;
      step = 1;
    } else if (Hooks.nowMs >= nextIncreaseMs) {
      int raised = Math.min(Math.max(target, held.size()) + step, goal);
      step = raised - target == step ? 2 * step : 1;
      target = raised;
      nextIncreaseMs = Hooks.nowMs + spec.backlogTimeout.ms;
    }
  }
}
