package fairground.oracle;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** For each line of standard input, starts a ResourceManager that serves until the next line, and describes it. */
public final class Live {
  /** Refresh, if not empty, overrides the queues' properties after the start. */
  record Question(String dir, Map<String, String> site, Map<String, String> queues, Map<String, String> refresh,
      String allocations, Map<String, Boolean> labels, List<Node> nodes, List<String> appQueues) {}

  record Node(String name, String label, int memory, int vcores) {}

  /** Figures are keyed as "root.a max@LABEL memory". Apps gives each id's queue. */
  record Answer(String url, Map<String, Long> figures, Map<String, String> apps) {}

  private Live() {}

  public static void main(String[] args) {
    PrintStream out = System.out;
    System.setOut(System.err);
    java.util.logging.LogManager.getLogManager().reset();
    var json = new ObjectMapper();
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try {
      for (String line = in.readLine(); line != null; ) {
        try (var cluster = new Cluster(json.readValue(line, Question.class))) {
          out.println(json.writeValueAsString(cluster.play()));
          out.flush();
          line = in.readLine();
        }
      }
    } catch (Throwable fault) {
      fault.printStackTrace();
      System.exit(1);
    }
    // Hadoop's timers would keep the JVM alive.
    System.exit(0);
  }
}
