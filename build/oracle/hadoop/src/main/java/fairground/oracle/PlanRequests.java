package fairground.oracle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ReservationDefinition;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.ReservationRequest;
import org.apache.hadoop.yarn.api.records.ReservationRequestInterpreter;
import org.apache.hadoop.yarn.api.records.ReservationRequests;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.Plan;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationAllocation;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationSchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.exceptions.PlanningException;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.Planner;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Plays a scenario's reservation requests, and records what the plans decide. */
final class PlanRequests {
  /** Takes the requests, and throws an exception to refuse one. */
  interface Handler {
    void submit(Question.Reservation spec, ReservationId id, ReservationDefinition definition) throws Exception;

    void update(Question.Reservation spec, ReservationId id, ReservationDefinition definition) throws Exception;

    void delete(Question.Reservation spec, ReservationId id) throws Exception;

    Plan plan(String queue);
  }

  private static final List<String> ORDERS = List.of("any", "all", "ordered", "ordered-no-gap");

  private final List<Question.Reservation> specs;
  private final Handler handler;
  private final Consumer<Answer.Decision> decisions;
  private final Answer answer;

  PlanRequests(Question.Scenario scenario, Handler handler, Consumer<Answer.Decision> decisions, Answer answer) {
    specs = scenario.reservations;
    this.handler = handler;
    this.decisions = decisions;
    this.answer = answer;
  }

  /** Submissions come before the other events of their millisecond. */
  void schedule(Agenda agenda) {
    for (int i = 0; i < specs.size(); i++) {
      var spec = specs.get(i);
      var id = id(i);
      agenda.at(spec.submit.ms, Agenda.Phase.EVENT, -1, () -> ask(spec, id, () -> handler.submit(spec, id, definition(spec))));
    }
  }

  void apply(Question.Event event) {
    if (event.updateReservation != null) {
      var id = id(event.updateReservation.name);
      ask(spec(id), id, () -> handler.update(spec(id), id, definition(event.updateReservation)));
    } else if (event.deleteReservation != null) {
      var id = id(event.deleteReservation);
      ask(spec(id), id, () -> handler.delete(spec(id), id));
    }
  }

  ReservationId id(String name) {
    return id(specs.stream().map(spec -> spec.name).toList().indexOf(name));
  }

  private static ReservationId id(int index) {
    return ReservationId.newInstance(Hooks.CLUSTER_TIMESTAMP, index + 1);
  }

  Question.Reservation spec(ReservationId id) {
    return specs.get((int) id.getId() - 1);
  }

  /** The decision holds what the reservation has afterwards, whatever the verdict. */
  private void ask(Question.Reservation spec, ReservationId id, Agenda.Action request) {
    String verdict = "book";
    try {
      request.run();
    } catch (Exception refusal) {
      verdict = "decline";
      answer.notes.add(new Answer.Note(Hooks.nowMs, spec.name + " is declined: " + Run.describe(refusal)));
    }
    Plan plan = handler.plan(spec.queue);
    ReservationAllocation held = plan == null ? null : plan.getReservationById(id);
    decide(held == null && verdict.equals("book") ? "cancel" : verdict, spec, held);
  }

  private void decide(String kind, Question.Reservation spec, ReservationAllocation held) {
    var allocations = new ArrayList<Answer.Allocation>();
    if (held != null) {
      long period = held.getPeriodicity();
      long arrival = held.getStartTime();
      held.getAllocationRequests().forEach((interval, size) -> {
        // A recurring interval is kept as an offset into the period, and is recorded at its first occurrence.
        long shift = period == 0 ? 0 : Math.floorDiv(arrival - interval.getStartTime() + period - 1, period) * period;
        if (!Sizes.named(size).isEmpty()) {
          long origin = Hooks.PLAN_EPOCH - shift;
          allocations.add(new Answer.Allocation(interval.getStartTime() - origin, interval.getEndTime() - origin, Sizes.named(size)));
        }
      });
    }
    decisions.accept(new Answer.Decision(Hooks.nowMs, kind, spec.name, null, null, null, null, allocations));
  }

  /** Wraps a plan's replanner, to record the reservations that it deletes. */
  void watch(Plan watched) {
    Planner replanner = watched.getReplanner();
    Reflection.set(watched, "replanner", new Planner() {
      @Override
      public void init(String queue, ReservationSchedulerConfiguration conf) {}

      @Override
      public void plan(Plan plan, List<ReservationDefinition> definitions) throws PlanningException {
        var before = plan.getAllReservations().stream().map(ReservationAllocation::getReservationId).toList();
        replanner.plan(plan, definitions);
        before.stream().filter(id -> plan.getReservationById(id) == null).sorted(Comparator.comparingLong(ReservationId::getId))
            .forEach(id -> decide("cancel", spec(id), null));
      }
    });
  }

  private static ReservationDefinition definition(Question.Definition spec) {
    var stages = spec.stages.stream().map(stage -> ReservationRequest.newInstance(
        Sizes.overlay(ResourceUtils.getResourceTypesMinimumAllocation(), stage.resources), stage.count, stage.gang, stage.duration.ms));
    var order = ReservationRequestInterpreter.values()[ORDERS.indexOf(spec.order)];
    var definition = ReservationDefinition.newInstance(Hooks.PLAN_EPOCH + spec.arrival.ms, Hooks.PLAN_EPOCH + spec.deadline.ms,
        ReservationRequests.newInstance(new ArrayList<>(stages.toList()), order), spec.name);
    definition.setRecurrenceExpression(Long.toString(spec.recurrence.ms));
    return definition;
  }
}
