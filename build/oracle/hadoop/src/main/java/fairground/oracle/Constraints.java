package fairground.oracle;

import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint.SingleConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets;
import org.apache.hadoop.yarn.util.constraint.PlacementConstraintParseException;
import org.apache.hadoop.yarn.util.constraint.PlacementConstraintParser;

/** Makes the scheduling request for a stage with tags or a constraint. Hadoop's own parser reads the expression. */
final class Constraints {
  private Constraints() {}

  static SchedulingRequest request(Question.Stage stage, long requestId, Resource size, int count) {
    return SchedulingRequest.newBuilder()
        .priority(Priority.newInstance(stage.priority)).allocationRequestId(requestId)
        .executionType(ExecutionTypeRequest.newInstance()).allocationTags(new HashSet<>(stage.tags))
        .placementConstraintExpression(constraint(stage)).resourceSizing(ResourceSizing.newInstance(count, size)).build();
  }

  private static PlacementConstraint constraint(Question.Stage stage) {
    PlacementConstraint.AbstractConstraint parsed;
    try {
      parsed = stage.constraint == null ? null : PlacementConstraintParser.parseExpression(stage.constraint);
    } catch (PlacementConstraintParseException fault) {
      throw new IllegalArgumentException(fault);
    }
    if (stage.label == null) {
      // With no constraint at all, Hadoop fails at a later change of the count. An empty AND always holds.
      return (parsed == null ? PlacementConstraints.and() : parsed).build();
    }
    var single = parsed == null ? new SingleConstraint("node", 0, 0, Set.of()) : (SingleConstraint) parsed;
    var targets = new HashSet<>(single.getTargetExpressions());
    targets.add(PlacementTargets.nodePartition(stage.label));
    return new SingleConstraint(single.getScope(), single.getMinCardinality(), single.getMaxCardinality(), targets).build();
  }
}
