package fairground.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.daemon.nimbus.TopologyResources;
import org.apache.storm.generated.WorkerResources;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.User;
import org.apache.storm.scheduler.resource.normalization.NormalizedResourceRequest;

/** Writes Storm's own figures under the names that Fairground's report gives them. */
final class Snapshot {
    private Snapshot() {}

    static List<Object> topologies(Cluster cluster) {
        List<Object> all = new ArrayList<>();
        cluster.getTopologyResourcesMap().forEach((id, resources) -> {
            TopologyDetails topology = cluster.getTopologies().getById(id);
            all.add(Map.of(
                "name", topology.getName(), "id", id, "status", cluster.getStatus(id).replaceFirst(" in 0 ms,", ","),
                "scheduled", !cluster.needsSchedulingRas(topology), "executors", topology.getExecutors().size(),
                "requested", requested(resources), "assigned", assigned(resources),
                "slotMemory", Cluster.getAssignedMemoryForSlot(topology.getConf()),
                "workers", workers(topology, cluster.getAssignmentById(id))));
        });
        return all;
    }

    private static Map<String, Object> requested(TopologyResources r) {
        return Map.of(
            "cpu", r.getRequestedCpu(), "onHeap", r.getRequestedMemOnHeap(), "offHeap", r.getRequestedMemOffHeap(),
            "sharedOnHeap", r.getRequestedSharedMemOnHeap(), "sharedOffHeap", r.getRequestedSharedMemOffHeap(),
            "nonSharedOnHeap", r.getRequestedNonSharedMemOnHeap(), "nonSharedOffHeap", r.getRequestedNonSharedMemOffHeap(),
            "generic", r.getRequestedGenericResources());
    }

    private static Map<String, Object> assigned(TopologyResources r) {
        return Map.of(
            "cpu", r.getAssignedCpu(), "onHeap", r.getAssignedMemOnHeap(), "offHeap", r.getAssignedMemOffHeap(),
            "sharedOnHeap", r.getAssignedSharedMemOnHeap(), "sharedOffHeap", r.getAssignedSharedMemOffHeap(),
            "nonSharedOnHeap", r.getAssignedNonSharedMemOnHeap(), "nonSharedOffHeap", r.getAssignedNonSharedMemOffHeap(),
            "generic", r.getAssignedGenericResources());
    }

    private static List<Object> workers(TopologyDetails topology, SchedulerAssignment assignment) {
        List<Object> all = new ArrayList<>();
        if (assignment == null) {
            return all;
        }
        assignment.getSlotToExecutors().forEach((slot, executors) -> {
            WorkerResources r = assignment.getScheduledResources().get(slot);
            all.add(Map.of(
                "node", slot.getNodeId(), "port", slot.getPort(),
                "assigned", Map.of("cpu", r.get_cpu(), "onHeap", r.get_mem_on_heap(), "offHeap", r.get_mem_off_heap(),
                    "sharedOnHeap", r.get_shared_mem_on_heap(), "sharedOffHeap", r.get_shared_mem_off_heap()),
                "executors", executors.stream().map(e -> Map.of(
                    "component", topology.getComponentFromExecutor(e), "firstTask", e.getStartTask(), "lastTask", e.getEndTask())).toList()));
        });
        return all;
    }

    static List<Object> nodes(Cluster cluster) {
        List<Object> all = new ArrayList<>();
        for (String name : cluster.getSupervisors().keySet()) {
            var used = cluster.getAllScheduledResourcesForNode(name);
            Map<String, Double> generic = used.toNormalizedMap();
            NormalizedResourceRequest.removeNonGenericResources(generic);
            all.add(Map.of("name", name, "assigned",
                Map.of("cpu", used.getTotalCpu(), "onHeap", used.getOnHeapMemoryMb(), "offHeap", used.getOffHeapMemoryMb(), "generic", generic)));
        }
        return all;
    }

    /** Storm keeps a user's memory as one sum, which is written here as on-heap. */
    static List<Object> users(Cluster cluster) {
        return cluster.getTopologies().getTopologies().stream().map(TopologyDetails::getTopologySubmitter).distinct().map(User::new)
            .<Object>map(user -> Map.of("name", user.getId(),
                "requested", Map.of("cpu", user.getCpuResourceRequest(cluster), "onHeap", user.getMemoryResourceRequest(cluster)),
                "assigned", Map.of("cpu", user.getCpuResourceUsedByUser(cluster), "onHeap", user.getMemoryResourceUsedByUser(cluster))))
            .toList();
    }
}
