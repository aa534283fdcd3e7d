package fairground.oracle;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.util.UnitsConversionUtil;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Converts between a scenario's resources and YARN's. */
final class Sizes {
  private Sizes() {}

  static String yarnName(String name) {
    return name.equals("memory") ? ResourceInformation.MEMORY_URI : name;
  }

  static Resource overlay(Resource base, Map<String, String> amounts) {
    Resource size = Resource.newInstance(base);
    amounts.forEach((name, amount) -> {
      String[] unitAndValue = ResourceUtils.parseResourceValue(amount);
      String ownUnit = size.getResourceInformation(yarnName(name)).getUnits();
      String unit = unitAndValue[0].isEmpty() ? ownUnit : unitAndValue[0];
      size.setResourceValue(yarnName(name), UnitsConversionUtil.convert(unit, ownUnit, Long.parseLong(unitAndValue[1])));
    });
    return size;
  }

  /** Leaves out what is zero. */
  static Map<String, Long> named(Resource size) {
    var amounts = new TreeMap<String, Long>();
    for (ResourceInformation each : size.getResources()) {
      if (each.getValue() != 0) {
        amounts.put(each.getName().equals(ResourceInformation.MEMORY_URI) ? "memory" : each.getName(), each.getValue());
      }
    }
    return amounts;
  }
}
