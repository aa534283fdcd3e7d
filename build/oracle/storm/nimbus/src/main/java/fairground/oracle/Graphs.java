package fairground.oracle;

import java.util.List;
import java.util.Map;
import org.apache.storm.generated.SharedMemory;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.ComponentConfigurationDeclarer;
import org.apache.storm.topology.SharedOffHeapWithinNode;
import org.apache.storm.topology.SharedOffHeapWithinWorker;
import org.apache.storm.topology.SharedOnHeap;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** Builds a topology as its author would, and passes it through Thrift as a submission does. */
final class Graphs {
    private Graphs() {}

    static StormTopology build(List<Json> components) {
        var builder = new TopologyBuilder();
        for (Json component : components) {
            String name = component.get("name").text();
            Number parallelism = component.get("parallelism").number();
            List<Json> inputs = component.get("inputs").items();
            if (inputs.isEmpty()) {
                size(builder.setSpout(name, new TestWordSpout(), parallelism), component);
                continue;
            }
            BoltDeclarer bolt = builder.setBolt(name, new TestWordCounter(), parallelism);
            size(bolt, component);
            inputs.forEach(input -> subscribe(bolt, input.get("from").text(), input.get("grouping").text("shuffle")));
        }
        return throughThrift(builder.createTopology());
    }

    static StormTopology throughThrift(StormTopology graph) {
        return Utils.thriftDeserialize(StormTopology.class, Utils.thriftSerialize(graph));
    }

    private static void subscribe(BoltDeclarer bolt, String from, String grouping) {
        switch (grouping) {
            case "shuffle" -> bolt.shuffleGrouping(from);
            case "localOrShuffle" -> bolt.localOrShuffleGrouping(from);
            case "fields" -> bolt.fieldsGrouping(from, new Fields("word"));
            case "partialKey" -> bolt.partialKeyGrouping(from, new Fields("word"));
            case "all" -> bolt.allGrouping(from);
            case "global" -> bolt.globalGrouping(from);
            case "none" -> bolt.noneGrouping(from);
            default -> throw new IllegalArgumentException("no grouping is named " + grouping);
        }
    }

    private static void size(ComponentConfigurationDeclarer<?> declarer, Json component) {
        if (component.get("tasks").isSet()) {
            declarer.setNumTasks(component.get("tasks").number());
        }
        declarer.setCPULoad(component.get("cpu").number());
        declarer.setMemoryLoad(component.get("onHeap").number(), component.get("offHeap").number());
        for (Map.Entry<String, Object> generic : component.get("resources").map().entrySet()) {
            declarer.addResource(generic.getKey(), (Number) generic.getValue());
        }
        component.get("shared").items().forEach(region -> declarer.addSharedMemory(shared(region)));
    }

    private static SharedMemory shared(Json region) {
        String name = region.get("name").text();
        double size = region.get("size").number().doubleValue();
        return switch (region.get("kind").text()) {
            case "onHeap" -> new SharedOnHeap(size, name);
            case "offHeapWorker" -> new SharedOffHeapWithinWorker(size, name);
            default -> new SharedOffHeapWithinNode(size, name);
        };
    }
}
