package fairground.oracle;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.flux.FluxBuilder;
import org.apache.storm.flux.model.ExecutionContext;
import org.apache.storm.flux.model.IncludeDef;
import org.apache.storm.flux.model.ObjectDef;
import org.apache.storm.flux.model.StreamDef;
import org.apache.storm.flux.model.TopologyDef;
import org.apache.storm.flux.model.VertexDef;
import org.apache.storm.flux.parser.FluxParser;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.yaml.snakeyaml.Yaml;

/** Has Flux parse, merge and build a topology. Stubs take the place of the author's classes. */
public final class FluxFiles {
    record Built(String name, Map<String, Object> config, StormTopology graph) {}

    private FluxFiles() {}

    /** The first file is the topology's own. The others are what it includes. */
    static Built build(List<Json> files) throws Exception {
        TopologyDef def = parse(files);
        def.setComponents(List.of());
        def.setWorkerHooks(List.of());
        def.getSpouts().forEach(spout -> stub(spout, Spout.class, def));
        def.getBolts().forEach(bolt -> stub(bolt, Bolt.class, def));
        var grouping = new ObjectDef();
        grouping.setClassName(PartialKeyGrouping.class.getName());
        def.getStreams().forEach(stream -> stream.getGrouping().setCustomClass(grouping));
        Config config = FluxBuilder.buildConfig(def);
        StormTopology graph = FluxBuilder.buildTopology(new ExecutionContext(def, config));
        return new Built(def.getName(), new Json(JSONValue.parseWithException(JSONValue.toJSONString(config))).map(), Graphs.throughThrift(graph));
    }

    private static TopologyDef parse(List<Json> files) throws Exception {
        Path folder = Files.createTempDirectory("flux");
        List<Path> written = new ArrayList<>();
        try {
            for (Json file : files) {
                written.add(Files.writeString(in(folder, file.get("name").text()), file.get("text").text()));
            }
            TopologyDef def = FluxParser.parseFile(written.get(0).toString(), false, false, new Properties(), false);
            for (IncludeDef include : Objects.requireNonNullElse(def.getIncludes(), List.<IncludeDef>of())) {
                include.setResource(false);
                include.setFile(in(folder, include.getFile()).toString());
            }
            Method merge = FluxParser.class.getDeclaredMethod("processIncludes", Yaml.class, TopologyDef.class, Properties.class, boolean.class);
            merge.setAccessible(true);
            return (TopologyDef) merge.invoke(null, null, def, new Properties(), false);
        } finally {
            for (Path file : written) {
                Files.deleteIfExists(file);
            }
            Files.delete(folder);
        }
    }

    private static Path in(Path folder, String name) {
        return folder.resolve(Path.of(name).getFileName());
    }

    /** The stub declares the streams and fields that its readers name. */
    private static void stub(VertexDef vertex, Class<?> stub, TopologyDef def) {
        Map<String, TreeSet<String>> streams = new HashMap<>();
        for (StreamDef stream : def.getStreams()) {
            if (stream.getFrom().equals(vertex.getId())) {
                streams.computeIfAbsent(Objects.requireNonNullElse(stream.getGrouping().getStreamId(), Utils.DEFAULT_STREAM_ID), id -> new TreeSet<>())
                    .addAll(Objects.requireNonNullElse(stream.getGrouping().getArgs(), List.of()));
            }
        }
        vertex.setClassName(stub.getName());
        vertex.setConstructorArgs(List.of(streams));
        vertex.setProperties(null);
        vertex.setConfigMethods(null);
    }

    private static void declare(Map<String, TreeSet<String>> streams, OutputFieldsDeclarer declarer) {
        streams.forEach((id, fields) -> declarer.declareStream(id, new Fields(List.copyOf(fields))));
    }

    public static final class Spout extends TestWordSpout {
        private final Map<String, TreeSet<String>> streams;

        public Spout(Map<String, TreeSet<String>> streams) {
            this.streams = streams;
        }

        @Override
        public void declareOutputFields(OutputFieldsDeclarer declarer) {
            declare(streams, declarer);
        }
    }

    public static final class Bolt extends TestWordCounter {
        private final Map<String, TreeSet<String>> streams;

        public Bolt(Map<String, TreeSet<String>> streams) {
            this.streams = streams;
        }

        @Override
        public void declareOutputFields(OutputFieldsDeclarer declarer) {
            declare(streams, declarer);
        }
    }
}
