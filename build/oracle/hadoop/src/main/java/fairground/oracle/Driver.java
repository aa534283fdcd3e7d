package fairground.oracle;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;

/** Does on virtual time what one scheduler's own threads would do, and reads its queues. */
public interface Driver {
  AbstractYarnScheduler<?, ?> scheduler();

  /** Stands for the start of the scheduler's threads. It throws what that would. */
  void start();

  /** Follows the scheduler's handling of a node that came or went. */
  void nodesChanged();

  /** Reloads the configuration, or throws why the scheduler would not. */
  void refresh(Configuration conf, RMContext context) throws IOException;

  String path(Queue queue);

  /** Gives each queue's figures by name. */
  Map<String, Map<String, Resource>> figures();
}
