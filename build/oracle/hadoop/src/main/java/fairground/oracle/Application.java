package fairground.oracle;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.*;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Plays an app's client, which submits, moves and kills it, and its AM, which asks for containers. */
final class Application {
  final String name;
  final Question.App spec;
  final long submitMs;
  final List<Application> followers = new ArrayList<>();
  /** Is null unless the tasks run in executors. */
  final Executors executors;
  private final Run run;
  private final int index;
  private final List<Stage> stages;
  private ApplicationId id;
  private boolean live;
  private boolean rejected;
  private boolean askRefused;

  static final class Stage {
    final Question.Stage spec;
    int completed;
    int running;
    /** Is false while some task is neither completed, running nor asked for. */
    boolean asked;

    Stage(Question.Stage spec) {
      this.spec = spec;
    }
  }

  Application(Run run, String name, Question.App spec, int index, long submitMs) {
    this.run = run;
    this.name = name;
    this.spec = spec;
    this.index = index;
    this.submitMs = submitMs;
    stages = spec.tasks.stream().map(Stage::new).toList();
    executors = spec.executors == null ? null : new Executors(spec.executors, stages, this::isComplete);
  }

  Stage stageOf(long allocationRequestId) {
    if (allocationRequestId <= 0) {
      return null;
    }
    return executors != null ? executors.request : stages.get((int) allocationRequestId - 1);
  }

  void submitAt(long timeMs) {
    run.agenda.at(timeMs, Agenda.Phase.SUBMISSION, index, this::submit);
  }

  private void submit() {
    id = run.newApplicationId(this);
    try {
      asUser(() -> run.manager.clients.submitApplication(SubmitApplicationRequest.newInstance(submission())));
    } catch (IOException | InterruptedException | RuntimeException refusal) {
      rejected(run.describe(refusal));
      return;
    }
    run.manager.dispatcher.drain();
    if (!live) {
      return;
    }
    Long expiry = rmApp().getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME);
    if (expiry != null) {
      run.agenda.at(expiry - Hooks.CLUSTER_TIMESTAMP, Agenda.Phase.LIFETIME, index, this::kill);
    }
    if (isUnmanaged()) {
      startMaster(rmApp().getCurrentAppAttempt(), Hooks.nowMs);
    }
  }

  private void asUser(PrivilegedExceptionAction<?> call) throws IOException, InterruptedException {
    UserGroupInformation.createRemoteUser(spec.user).doAs(call);
  }

  private boolean isUnmanaged() {
    return spec.am != null && spec.am.isTextual();
  }

  private RMApp rmApp() {
    return run.manager.context.getRMApps().get(id);
  }

  private ApplicationSubmissionContext submission() {
    var submission = Records.newRecord(ApplicationSubmissionContext.class);
    submission.setApplicationId(id);
    submission.setApplicationName(name);
    submission.setApplicationType("YARN");
    submission.setQueue(spec.queue);
    submission.setNodeLabelExpression(spec.label);
    submission.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    submission.setUnmanagedAM(isUnmanaged());
    if (spec.reservation != null) {
      submission.setReservationID(run.plans.requests.id(spec.reservation));
      submission.setQueue(spec.queue != null ? spec.queue : run.plans.requests.spec(submission.getReservationID()).queue);
    }
    if (spec.priority != null) {
      submission.setPriority(Priority.newInstance(spec.priority));
    }
    if (spec.lifetime.ms > 0) {
      submission.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, spec.lifetime.ms / 1000));
    }
    if (!isUnmanaged()) {
      var amounts = new HashMap<String, String>();
      if (spec.am != null) {
        spec.am.fields().forEachRemaining(field -> amounts.put(field.getKey(), field.getValue().asText()));
      }
      String label = amounts.remove("label");
      Resource size = Sizes.overlay(Resource.newInstance(1024, 1), amounts);
      var request = ResourceRequest.newInstance(Priority.newInstance(0), ResourceRequest.ANY, size, 1, true, label);
      submission.setAMContainerResourceRequests(new ArrayList<>(List.of(request)));
    }
    return submission;
  }

  void admitted() {
    live = true;
    run.recorder.placed("admit", id);
  }

  void rejected(String why) {
    run.note(name + " is rejected: " + why);
    // A scheduler that cannot create an app's queue sends two rejections. Only the first is recorded.
    if (!live && !rejected) {
      rejected = true;
      run.recorder.decide("reject", name, null);
    }
  }

  void removed(RMAppState state) {
    if (!live) {
      return;
    }
    live = false;
    RMAppState outcome = askRefused ? RMAppState.FAILED : state;
    run.recorder.decide("end", name, outcome.name().toLowerCase(java.util.Locale.ROOT));
    if (outcome == RMAppState.FINISHED) {
      followers.forEach(next -> next.submitAt(Math.max(next.submitMs, Hooks.nowMs + 1)));
    }
  }

  void kill() {
    if (live) {
      run.manager.dispatcher.send(new RMAppEvent(id, RMAppEventType.KILL, "killed"));
    }
  }

  void move(String queue) {
    if (!live) {
      return;
    }
    try {
      asUser(() -> run.manager.clients.moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(id, queue)));
      run.recorder.placed("move", id);
    } catch (IOException | InterruptedException | RuntimeException refusal) {
      run.note(name + " is not moved: " + run.describe(refusal));
    }
  }

  void startMaster(RMAppAttempt attempt, long firstHeartbeatMs) {
    stages.forEach(stage -> stage.asked = false);
    if (executors != null) {
      executors.restart();
    }
    try {
      run.manager.masters.registerApplicationMaster(attempt.getAppAttemptId(),
          RegisterApplicationMasterRequest.newInstance("", 0, ""),
          Records.newRecord(RegisterApplicationMasterResponse.class));
    } catch (IOException | YarnException fault) {
      throw new IllegalStateException(fault);
    }
    heartbeatAt(attempt, firstHeartbeatMs);
  }

  private void heartbeatAt(RMAppAttempt attempt, long timeMs) {
    run.agenda.at(timeMs, Agenda.Phase.AM_HEARTBEAT, index, () -> {
      if (attempt.getAppAttemptState() == RMAppAttemptState.RUNNING) {
        heartbeat(attempt.getAppAttemptId());
        heartbeatAt(attempt, timeMs + 1000);
      }
    });
  }

  private void heartbeat(ApplicationAttemptId attempt) throws YarnException {
    if (executors != null) {
      executors.finishDueTasks();
    }
    if (stages.stream().allMatch(stage -> stage.completed == stage.spec.count)) {
      finish(attempt);
      return;
    }
    var asks = new ArrayList<ResourceRequest>();
    if (executors != null) {
      Executors.Call next = executors.heartbeat();
      if (next.wanted() != null) {
        addAsks(asks, executors.request.spec, 1, next.wanted());
      }
      call(attempt, asks, List.of(), next.releases());
      return;
    }
    var requests = new ArrayList<SchedulingRequest>();
    for (int i = 0; i < stages.size(); i++) {
      Stage stage = stages.get(i);
      int wanted = stage.spec.count - stage.completed - stage.running;
      if (!stage.asked && wanted > 0 && isComplete(stage.spec.after)) {
        stage.asked = true;
        if (stage.spec.tags.isEmpty() && stage.spec.constraint == null) {
          addAsks(asks, stage.spec, i + 1, wanted);
        } else {
          requests.add(Constraints.request(stage.spec, i + 1, Sizes.overlay(profile(stage.spec.profile), stage.spec.resources), wanted));
        }
      }
    }
    // The CapacityScheduler drops the scheduling requests of a call that has plain asks too.
    call(attempt, asks, List.of(), List.of());
    call(attempt, List.of(), requests, List.of());
  }

  private void call(ApplicationAttemptId attempt, List<ResourceRequest> asks, List<SchedulingRequest> requests, List<ContainerId> releases) {
    if (askRefused || asks.isEmpty() && requests.isEmpty() && releases.isEmpty()) {
      return;
    }
    try {
      var request = AllocateRequest.newInstance(0, 0, asks, releases, null);
      request.setSchedulingRequests(requests);
      run.manager.masters.allocate(attempt, request, Records.newRecord(AllocateResponse.class));
    } catch (YarnException | RuntimeException refusal) {
      run.note(name + "'s ask is refused: " + run.describe(refusal));
      askRefused = true;
      finish(attempt);
    }
  }

  /** A stage with no tasks is complete once it is ready. */
  private boolean isComplete(String stageName) {
    if (stageName == null) {
      return true;
    }
    Stage stage = stages.stream().filter(each -> stageName.equals(each.spec.name)).findFirst().orElseThrow();
    return stage.spec.count == 0 ? isComplete(stage.spec.after) : stage.completed == stage.spec.count;
  }

  private void addAsks(List<ResourceRequest> asks, Question.Stage stage, long requestId, int count) throws YarnException {
    var places = new LinkedHashSet<>(stage.hosts);
    stage.hosts.forEach(host -> places.add(run.nodes.get(host).spec.rack));
    places.addAll(stage.racks);
    places.add(ResourceRequest.ANY);
    for (String place : places) {
      asks.add(ResourceRequest.newBuilder()
          .priority(Priority.newInstance(stage.priority)).allocationRequestId(requestId).resourceName(place)
          .capability(Sizes.overlay(profile(stage.profile), stage.resources)).numContainers(count).relaxLocality(true)
          .nodeLabelExpression(place.equals(ResourceRequest.ANY) ? stage.label : null).build());
    }
  }

  private Resource profile(String profile) throws YarnException {
    return profile == null ? Resource.newInstance(0, 0) : switch (profile) {
      case "minimum" -> ResourceUtils.getResourceTypesMinimumAllocation();
      case "maximum" -> ResourceUtils.getResourceTypesMaximumAllocation();
      default -> run.manager.context.getResourceProfilesManager().getProfile(profile);
    };
  }

  /** Unregisters, and has the attempt end at once, without waiting for its node to report the AM's exit. */
  private void finish(ApplicationAttemptId attempt) {
    var status = askRefused ? FinalApplicationStatus.FAILED : FinalApplicationStatus.SUCCEEDED;
    run.manager.masters.finishApplicationMaster(attempt, FinishApplicationMasterRequest.newInstance(status, "", ""),
        FinishApplicationMasterResponse.newInstance(false));
    run.manager.dispatcher.drain();
    run.manager.dispatcher.send(new RMAppAttemptEvent(attempt, RMAppAttemptEventType.EXPIRE));
  }
}
