package fairground.oracle;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;

/** Does on virtual time what one scheduler's own threads would do, and reads its queues. */
public interface SchedulerDriver {
  AbstractYarnScheduler<?, ?> scheduler();

  /** Takes the place of starting the scheduler's threads, and throws the same exceptions. */
  void start();

  /** Is called after the scheduler has added or removed a node. */
  void nodesChanged();

  /** Reloads the configuration. It throws if the scheduler refuses the change. */
  void refresh(Configuration conf, RMContext context) throws IOException;

  String path(Queue queue);

  /** Gives each queue's figures by name. */
  Map<String, Map<String, Resource>> figures();
}
