package fairground.oracle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;

/** Handles all events in order, on the caller's thread. Events of a type with no handler are dropped. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class InlineDispatcher implements Dispatcher {
  private final ArrayDeque<Event> events = new ArrayDeque<>();
  private final Map<Class<?>, List<EventHandler>> handlers = new HashMap<>();

  @Override
  public EventHandler<Event> getEventHandler() {
    return events::add;
  }

  @Override
  public void register(Class<? extends Enum> type, EventHandler handler) {
    handlers.computeIfAbsent(type, unused -> new ArrayList<>()).add(handler);
  }

  <E extends Event<?>> void on(Class<? extends Enum> type, EventHandler<E> handler) {
    register(type, handler);
  }

  void send(Event event) {
    events.add(event);
    drain();
  }

  void drain() {
    for (Event event; (event = events.poll()) != null; ) {
      for (EventHandler handler : handlers.getOrDefault(event.getType().getDeclaringClass(), List.of())) {
        handler.handle(event);
      }
    }
  }
}
