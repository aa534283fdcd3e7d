package fairground.oracle;

import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/** Follows a container, which is a task or an AM, from its allocation to its end. */
final class Task {
  final Application app;
  final RMContainer container;
  final long endMs;
  private final NodeManager node;
  /** Is null for an AM. */
  private final Application.Stage stage;

  Task(Application app, NodeManager node, RMContainer container) {
    this.app = app;
    this.node = node;
    this.container = container;
    stage = app.stageOf(container.getAllocatedSchedulerKey().getAllocationRequestId());
    endMs = stage == null ? Question.Duration.FOREVER : Hooks.nowMs + stage.spec.duration.ms;
    node.tasks.add(this);
    if (stage != null && app.executors != null) {
      app.executors.granted(container.getContainerId());
    } else if (stage != null) {
      stage.running++;
    }
  }

  void end(boolean completed) {
    node.tasks.remove(this);
    if (stage == null) {
      return;
    }
    if (app.executors != null) {
      app.executors.ended(container.getContainerId());
      return;
    }
    stage.running--;
    if (completed) {
      stage.completed++;
    } else {
      stage.asked = false;
    }
  }
}
