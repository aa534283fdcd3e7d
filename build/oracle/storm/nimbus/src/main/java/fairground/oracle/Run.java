package fairground.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.DaemonConfig;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.resource.ResourceAwareScheduler;
import org.apache.storm.scheduler.resource.normalization.NormalizedResources;
import org.apache.storm.scheduler.resource.normalization.ResourceMetrics;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Plays one scenario on Fairground's time model, and runs every round. */
final class Run implements AutoCloseable {
    private static final long START_MS = 1_700_000_000_000L;

    private final Json scenario;
    private final Map<String, FluxFiles.Built> flux;
    /** Lists the Flux topologies that the scenario does not name, and then its own entries. */
    private final List<Json> submissions = new ArrayList<>();
    private final Map<String, Object> conf = Utils.readDefaultConfig();
    private final InlineNimbus nimbus;
    private final ResourceAwareScheduler scheduler = new ResourceAwareScheduler();
    private final ResourceMetrics metrics;

    private final Map<String, Json> nodes = new LinkedHashMap<>();
    private final Set<String> blacklisted = new HashSet<>();
    private final Map<String, String> statuses = new HashMap<>();
    private List<String> rejected;
    private List<String> evictions;
    private long schedulingNanos;

    Run(Json scenario, Map<String, FluxFiles.Built> flux) throws Exception {
        this.scenario = scenario;
        this.flux = flux;
        List<Json> entries = scenario.get("topologies").items();
        flux.keySet().stream().filter(name -> entries.stream().noneMatch(entry -> entry.get("name").text().equals(name)))
            .forEach(name -> submissions.add(new Json(Map.of("name", name))));
        submissions.addAll(entries);
        conf.put(DaemonConfig.STORM_SCHEDULER, ResourceAwareScheduler.class.getName());
        // This one limit is on the wall clock, so it would make answers depend on the machine.
        conf.put(DaemonConfig.SCHEDULING_TIMEOUT_SECONDS_PER_TOPOLOGY, 86_400);
        // The cluster's settings come from YAML, whose lists print differently from those of JSON.
        conf.putAll(new Yaml().<Map<String, Object>>load(JSONValue.toJSONString(scenario.get("config").map(), JSONStyle.LT_COMPRESS)));
        var registry = new StormMetricsRegistry();
        metrics = new ResourceMetrics(registry);
        nimbus = new InlineNimbus(conf);
        scheduler.prepare(conf, registry);
    }

    @Override
    public void close() {
        scheduler.cleanup();
    }

    Map<String, Object> until(long untilMs) throws Exception {
        long periodMs = 1000L * ObjectReader.getInt(conf.get(DaemonConfig.NIMBUS_MONITOR_FREQ_SECS));
        var times = new TreeSet<>(Set.of(0L));
        scenario.get("events").items().forEach(event -> times.add(event.get("at").millis()));
        submissions.forEach(topology -> times.add(topology.get("submit").millis()));
        for (long tickMs = periodMs; tickMs <= untilMs; tickMs += periodMs) {
            times.add(tickMs);
        }
        scenario.get("nodes").items().forEach(this::addNode);
        List<Object> moments = new ArrayList<>();
        for (long nowMs : times.headSet(untilMs, true)) {
            Time.advanceTime(START_MS + nowMs - Time.currentTimeMillis());
            rejected = new ArrayList<>();
            evictions = new ArrayList<>();
            for (Json event : scenario.get("events").items()) {
                if (event.get("at").millis() == nowMs) {
                    apply(event);
                }
            }
            for (Json topology : submissions) {
                if (topology.get("submit").millis() == nowMs) {
                    submit(topology);
                }
            }
            if (nowMs > 0 && nowMs % periodMs == 0) {
                round();
            }
            Cluster now = cluster();
            moments.add(Map.of("atMs", nowMs, "rejected", rejected, "evictions", evictions,
                "topologies", Snapshot.topologies(now), "nodes", Snapshot.nodes(now), "users", Snapshot.users(now)));
        }
        return Map.of("moments", moments, "schedulingSeconds", schedulingNanos / 1e9);
    }

    private void apply(Json event) {
        event.get("addNodes").items().forEach(this::addNode);
        nodes.remove(event.get("removeNode").text());
        Json drained = nodes.get(event.get("drainNode").text());
        if (drained != null) {
            blacklisted.add(host(drained));
        }
        nimbus.kill(event.get("killTopology").text());
    }

    private void addNode(Json node) {
        nodes.put(node.get("name").text(), node);
        registerResourceNames(capacity(node).keySet());
    }

    /** Storm numbers generic resources as it first sees them. Those that arrive together are registered in order of name. */
    private static void registerResourceNames(Set<String> names) {
        for (String name : new TreeSet<>(names)) {
            new NormalizedResources(NormalizedResources.RESOURCE_NAME_NORMALIZER.normalizedResourceMap(Map.of(name, 0.0)));
        }
    }

    private void submit(Json topology) throws Exception {
        String name = topology.get("name").text();
        FluxFiles.Built built = flux.get(name);
        Map<String, Object> own = built != null ? built.config() : topology.get("config").map();
        List<Json> components = topology.get("components").items();
        var names = new HashSet<>(new Json(Utils.merge(conf, own)).get(Config.TOPOLOGY_COMPONENT_RESOURCES_MAP).map().keySet());
        components.forEach(component -> names.addAll(component.get("resources").map().keySet()));
        registerResourceNames(names);
        try {
            nimbus.submit(name, topology.get("user").text("user"), own, built != null ? built.graph() : Graphs.build(components));
        } catch (InvalidTopologyException refusal) {
            rejected.add(name);
            return;
        }
        round();
    }

    private void round() throws Exception {
        Cluster cluster = cluster();
        long startNanos = System.nanoTime();
        scheduler.schedule(cluster.getTopologies(), cluster);
        schedulingNanos += System.nanoTime() - startNanos;
        statuses.putAll(cluster.getStatusMap());
        nimbus.store(cluster.getAssignments());
        // The scheduler also lists the victims of attempts that failed, which keep their workers.
        scheduler.getEvictedTopologiesMap().forEach((id, victims) -> {
            if (statuses.get(id).startsWith("Running")) {
                var all = cluster.getTopologies();
                victims.forEach(victim -> evictions.add(all.getById(id).getName() + " evicts " + all.getById(victim).getName()));
            }
        });
    }

    private Cluster cluster() throws Exception {
        Map<String, SupervisorDetails> supervisors = new HashMap<>();
        Map<String, List<String>> racks = new HashMap<>();
        nodes.forEach((name, node) -> {
            supervisors.put(name, new SupervisorDetails(name, host(node), null, ports(node), capacity(node)));
            racks.computeIfAbsent(node.get("rack").text("/default-rack"), rack -> new ArrayList<>()).add(host(node));
        });
        var cluster = new Cluster(new Nimbus.StandaloneINimbus(), metrics, supervisors, nimbus.load(nodes.keySet()), nimbus.topologies(), conf);
        cluster.setNetworkTopography(racks);
        cluster.setBlacklistedHosts(blacklisted);
        cluster.setStatusMap(statuses);
        return cluster;
    }

    private static String host(Json node) {
        return node.get("host").text(node.get("name").text());
    }

    private List<Number> ports(Json node) {
        Json ports = node.get("ports").isSet() ? node.get("ports") : new Json(conf.get(DaemonConfig.SUPERVISOR_SLOTS_PORTS));
        return ports.items().stream().map(Json::number).toList();
    }

    private Map<String, Double> capacity(Json node) {
        Map<String, Object> amounts = new HashMap<>(new Json(conf.get(Config.SUPERVISOR_RESOURCES_MAP)).map());
        amounts.put("memory", conf.get(Config.SUPERVISOR_MEMORY_CAPACITY_MB));
        amounts.put("cpu", conf.get(Config.SUPERVISOR_CPU_CAPACITY));
        amounts.putAll(node.get("resources").map());
        var stormNames = Map.of("memory", Constants.COMMON_TOTAL_MEMORY_RESOURCE_NAME, "cpu", Constants.COMMON_CPU_RESOURCE_NAME);
        Map<String, Double> capacity = new HashMap<>();
        amounts.forEach((name, amount) -> capacity.put(stormNames.getOrDefault(name, name), ObjectReader.getDouble(amount)));
        return capacity;
    }
}
