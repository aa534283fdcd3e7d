package fairground.oracle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingMonitor;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueManagementDynamicEditPolicy;

/** Runs the CapacityScheduler's monitors: preemption, queue expiry and queue management. */
final class CapacityDriver implements SchedulerDriver {
  private static final List<Class<?>> TICK_ORDER = List.of(
      ProportionalCapacityPreemptionPolicy.class, AutoCreatedQueueDeletionPolicy.class,
      QueueManagementDynamicEditPolicy.class);

  private final CapacityScheduler scheduler = new CapacityScheduler();
  private final List<SchedulingMonitor> scheduled = new ArrayList<>();
  private final Agenda agenda;
  private final Consumer<Throwable> onFailure;

  CapacityDriver(Agenda agenda, Consumer<Throwable> onFailure) {
    this.agenda = agenda;
    this.onFailure = onFailure;
  }

  @Override
  public CapacityScheduler scheduler() {
    return scheduler;
  }

  @Override
  public void start() {
    for (SchedulingMonitor monitor : monitors().values()) {
      if (!scheduled.contains(monitor)) {
        scheduled.add(monitor);
        scheduleMonitor(monitor, agenda.now());
      }
    }
  }

  private Map<String, SchedulingMonitor> monitors() {
    return Reflection.get(scheduler.getSchedulingMonitorManager(), "runningSchedulingMonitors");
  }

  private void scheduleMonitor(SchedulingMonitor monitor, long fromMs) {
    SchedulingEditPolicy policy = monitor.getSchedulingEditPolicy();
    if (policy.getMonitoringInterval() <= 0) {
      throw new IllegalArgumentException("a ScheduledExecutorService refuses the interval of " + policy.getPolicyName());
    }
    long dueMs = Agenda.multipleFrom(fromMs, policy.getMonitoringInterval());
    agenda.at(dueMs, Agenda.Phase.TICK, TICK_ORDER.indexOf(policy.getClass()), () -> {
      if (!monitors().containsValue(monitor)) {
        return;
      }
      try {
        monitor.invokePolicy();
      } catch (RuntimeException fault) {
        onFailure.accept(fault);
      }
      if (policy.getMonitoringInterval() > 0) {
        scheduleMonitor(monitor, dueMs + 1);
      }
    });
  }

  @Override
  public void nodesChanged() {}

  @Override
  public void refresh(Configuration conf, RMContext context) throws IOException {
    scheduler.reinitialize(conf, context);
    start();
  }

  @Override
  public String path(Queue queue) {
    return ((CSQueue) queue).getQueuePath();
  }

  @Override
  public Map<String, Map<String, Resource>> figures() {
    var queues = new TreeMap<String, Map<String, Resource>>();
    addFigures(scheduler.getRootQueue(), queues);
    return queues;
  }

  private void addFigures(CSQueue queue, Map<String, Map<String, Resource>> queues) {
    var figures = new TreeMap<String, Resource>();
    figures.put("guaranteed", queue.getEffectiveCapacity(""));
    figures.put("max", queue.getEffectiveMaxCapacity(""));
    for (String label : scheduler.getRMContext().getNodeLabelManager().getClusterNodeLabelNames()) {
      figures.put("guaranteed@" + label, queue.getEffectiveCapacity(label));
      figures.put("max@" + label, queue.getEffectiveMaxCapacity(label));
    }
    queues.put(queue.getQueuePath(), figures);
    if (queue.getChildQueues() != null) {
      queue.getChildQueues().forEach(child -> addFigures(child, queues));
    }
  }
}
