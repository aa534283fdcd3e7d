package fairground.oracle;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.scheduler.resource.normalization.NormalizedResources;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Time;

/** Answers each line of standard input, a scenario as JSON, with Storm's decisions. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        if (Runtime.version().feature() != 17) {
            // Later releases size some copied hash tables differently, which moves executors.
            System.err.println("the Storm oracle needs Java 17, and this is " + Runtime.version());
            System.exit(2);
        }
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(new PrintStream(OutputStream.nullOutputStream())); // Flux prints each file that it includes
        for (String line; (line = in.readLine()) != null; ) {
            out.println(JSONValue.toJSONString(answer(new Json(JSONValue.parseWithException(line)))));
        }
        System.exit(0);
    }

    private static Map<String, Object> answer(Json question) throws Exception {
        NormalizedResources.resetResourceNames();
        Map<String, FluxFiles.Built> flux = new LinkedHashMap<>();
        for (Json files : question.get("flux").items()) {
            try {
                FluxFiles.Built built = FluxFiles.build(files.items());
                flux.put(built.name(), built);
            } catch (Exception refusal) {
                return Map.of("refusal", Objects.requireNonNullElse(refusal.getCause(), refusal).toString());
            }
        }
        try (var clock = new Time.SimulatedTime(); var run = new Run(question.get("scenario"), flux)) {
            return run.until(question.get("untilMs").number().longValue());
        }
    }
}
