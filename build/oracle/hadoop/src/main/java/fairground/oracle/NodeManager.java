package fairground.oracle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;

/** Plays a node that joins, sends a heartbeat each second, and may be decommissioned or lost. */
final class NodeManager {
  private static final int PORT = 8041;
  private static final int HTTP_PORT = 8042;

  final Question.NodeGroup spec;
  /** The tasks are in order of allocation. */
  final List<Task> tasks = new ArrayList<>();
  private final Run run;
  private final NodeId id;
  private final int index;
  private final long offsetMs;
  private RMNodeImpl node;

  NodeManager(Run run, String name, Question.NodeGroup spec, int index, long offsetMs) {
    this.run = run;
    this.spec = spec;
    this.index = index;
    this.offsetMs = offsetMs;
    id = NodeId.newInstance(name, PORT);
  }

  void join() throws IOException {
    var context = run.manager.context;
    if (spec.label != null) {
      context.getNodeLabelManager().addLabelsToNode(Map.of(NodeId.newInstance(id.getHost(), 0), Set.of(spec.label)));
    }
    Resource size = Sizes.overlay(Resource.newInstance(8192, 8), spec.resources);
    node = new RMNodeImpl(id, context, id.getHost(), PORT, HTTP_PORT, new NodeBase(id.getHost(), spec.rack), size, "") {
      @Override
      public List<UpdatedContainerInfo> pullContainerUpdates() {
        return List.of(new UpdatedContainerInfo(List.of(), ended(), List.of()));
      }
    };
    context.getRMNodes().put(id, node);
    run.manager.dispatcher.send(new RMNodeStartedEvent(id, null, null, null));
    heartbeatAt(Hooks.nowMs + Math.floorMod(offsetMs - Hooks.nowMs, 1000));
  }

  private List<ContainerStatus> ended() {
    var statuses = new ArrayList<ContainerStatus>();
    for (Task task : tasks) {
      if (task.endMs <= Hooks.nowMs) {
        statuses.add(ContainerStatus.newInstance(task.container.getContainerId(), ContainerState.COMPLETE, "", 0));
      }
    }
    return statuses;
  }

  private boolean isPresent() {
    return run.manager.context.getRMNodes().containsKey(id);
  }

  private void heartbeatAt(long timeMs) {
    run.agenda.at(timeMs, Agenda.Phase.NODE_HEARTBEAT, index, () -> {
      if (!isPresent()) {
        return;
      }
      run.manager.dispatcher.send(new NodeUpdateSchedulerEvent(node));
      if (node.getState() == NodeState.DECOMMISSIONING && tasks.isEmpty()) {
        run.manager.dispatcher.send(new RMNodeEvent(id, RMNodeEventType.DECOMMISSION));
      }
      heartbeatAt(timeMs + 1000);
    });
  }

  void drain() {
    run.manager.dispatcher.send(new RMNodeDecommissioningEvent(id, -1));
  }

  void lose() {
    run.manager.dispatcher.send(new RMNodeEvent(id, RMNodeEventType.EXPIRE));
  }
}
