package fairground.oracle;

import java.util.List;
import java.util.Map;

/** Wraps a parsed JSON value, which may be absent. */
record Json(Object value) {
    boolean isSet() {
        return value != null;
    }

    Json get(String key) {
        return new Json(map().get(key));
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> map() {
        return isSet() ? (Map<String, Object>) value : Map.of();
    }

    List<Json> items() {
        return isSet() ? ((List<?>) value).stream().map(Json::new).toList() : List.of();
    }

    String text() {
        return (String) value;
    }

    String text(String fallback) {
        return isSet() ? text() : fallback;
    }

    Number number() {
        return (Number) value;
    }

    /** Reads a time such as "1500ms". */
    long millis() {
        return Long.parseLong(text("0ms").replace("ms", ""));
    }
}
