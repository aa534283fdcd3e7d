package fairground.oracle;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.security.auth.Subject;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.daemon.nimbus.TopoCache;
import org.apache.storm.generated.Assignment;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.generated.StormBase;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.SchedulerAssignmentImpl;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ServerUtils;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.apache.storm.validation.ConfigValidation;
import sun.misc.Unsafe;

/**
 * Runs Nimbus without ZooKeeper, a blob store or a socket. Nimbus's own methods make each decision. They are called
 * in their usual order, on an instance whose constructor has not run.
 */
final class InlineNimbus {
    private record Stored(StormBase base, Map<String, Object> conf, StormTopology graph) {}

    private final Map<String, Object> conf;
    private final Nimbus nimbus;
    private final Map<String, Stored> stored = new LinkedHashMap<>();
    private final Map<String, Assignment> assignments = new HashMap<>();
    private int submitted;

    InlineNimbus(Map<String, Object> conf) throws Exception {
        this.conf = conf;
        nimbus = (Nimbus) ((Unsafe) field(Unsafe.class, "theUnsafe").get(null)).allocateInstance(Nimbus.class);
        field(Nimbus.class, "idToExecutors").set(nimbus, new AtomicReference<>(new HashMap<>()));
        field(Nimbus.class, "topoCache").set(nimbus, new TopoCache(null, conf) {
            @Override
            public StormTopology readTopology(String id, Subject who) {
                return stored.get(id).graph;
            }

            @Override
            public Map<String, Object> readTopoConf(String id, Subject who) {
                return stored.get(id).conf;
            }
        });
    }

    /** Returns the topology's id. */
    String submit(String name, String owner, Map<String, Object> written, StormTopology built) throws Exception {
        Map<String, Object> own = new HashMap<>(written);
        ConfigValidation.validateTopoConf(own);
        ServerUtils.validateTopologyWorkerMaxHeapSizeConfigs(own, built, ObjectReader.getDouble(conf.get(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB)));
        String id = name + "-" + ++submitted + "-" + Time.currentTimeSecs();
        own.put(Config.TOPOLOGY_NAME, name);
        own = call("normalizeConf", conf, own, built);
        Map<String, Object> total = Utils.merge(conf, own);
        Map<String, Object> saved = new HashMap<>(total);
        StormTopology graph = call("normalizeTopology", total, built);
        int workers = ServerUtils.getEstimatedWorkerCountForRasTopo(total, graph);
        Nimbus.setUpAckerExecutorConfigs(name, saved, total, workers);
        saved.put(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, ObjectReader.getInt(total.get(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS), workers));
        call("validateTopologySize", own, conf, graph);

        var base = new StormBase();
        base.set_launch_time_secs(Time.currentTimeSecs());
        base.set_num_workers(ObjectReader.getInt(saved.get(Config.TOPOLOGY_WORKERS), 0));
        base.set_owner(owner);
        base.set_principal(owner);
        for (var component : StormCommon.allComponents(StormCommon.systemTopology(saved, graph)).entrySet()) {
            base.put_to_component_executors(component.getKey(), StormCommon.numStartExecutors(component.getValue()));
        }
        stored.put(id, new Stored(base, saved, graph));
        return id;
    }

    void kill(String name) {
        stored.values().removeIf(s -> s.conf.get(Config.TOPOLOGY_NAME).equals(name));
        assignments.keySet().retainAll(stored.keySet());
    }

    Topologies topologies() throws Exception {
        Map<String, TopologyDetails> details = new HashMap<>();
        for (var entry : stored.entrySet()) {
            details.put(entry.getKey(), call("readTopologyDetails", entry.getKey(), entry.getValue().base));
        }
        return new Topologies(details);
    }

    /** Reads the assignments back. An executor is alive while its supervisor is. */
    Map<String, SchedulerAssignmentImpl> load(Set<String> supervisors) throws Exception {
        Map<String, Set<List<Integer>>> alive = new HashMap<>();
        assignments.forEach((id, assignment) -> {
            alive.put(id, new HashSet<>());
            assignment.get_executor_node_port().forEach((tasks, slot) -> {
                if (supervisors.contains(slot.get_node())) {
                    alive.get(id).add(List.of(tasks.get(0).intValue(), tasks.get(1).intValue()));
                }
            });
        });
        return call("computeTopologyToSchedulerAssignment", assignments, alive);
    }

    void store(Map<String, SchedulerAssignment> scheduled) throws Exception {
        Map<String, Map<List<Long>, List<Object>>> slots = call("computeTopoToExecToNodePort", scheduled, new ArrayList<String>());
        assignments.clear();
        scheduled.forEach((id, made) -> {
            var assignment = new Assignment();
            assignment.set_executor_node_port(new HashMap<>());
            assignment.set_worker_resources(new HashMap<>());
            slots.get(id).forEach((tasks, slot) -> assignment.put_to_executor_node_port(tasks, nodeInfo(slot)));
            made.getScheduledResources().forEach((slot, resources) -> assignment.put_to_worker_resources(nodeInfo(slot.toList()), resources));
            assignments.put(id, assignment);
        });
    }

    private static NodeInfo nodeInfo(List<Object> slot) {
        return new NodeInfo((String) slot.get(0), Set.of((Long) slot.get(1)));
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @SuppressWarnings("unchecked")
    private <T> T call(String name, Object... args) throws Exception {
        Method method = Arrays.stream(Nimbus.class.getDeclaredMethods())
            .filter(m -> m.getName().equals(name) && m.getParameterCount() == args.length).findFirst().orElseThrow();
        method.setAccessible(true);
        try {
            return (T) method.invoke(nimbus, args);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof InvalidTopologyException refusal ? refusal : e;
        }
    }
}
