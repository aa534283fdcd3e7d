// This holds the view, the panel and the selection that the user has chosen.
import { create } from "zustand";
import type { Report } from "../generated/report";
import { useRuns } from "./runs";
import { useWorkspace } from "./workspace";

export type View = "queues" | "apps" | "topologies" | "nodes" | "plan" | "compare";
export type Panel = "details" | "files" | "policies";
export type Dialog = "examples" | "share" | "keys";

export type Selection =
  | { kind: "queue" | "node"; name: string }
  /** A job is an app or a topology. Without `atMs`, the core explains the moment at which it is held back most. */
  | { kind: "job"; name: string; atMs?: number };

interface NavigationState {
  view: View;
  panel?: Panel;
  dialog?: Dialog;
  selection?: Selection;
  resource: string;
  label: string;
  /** The list of apps shows only this queue. */
  queue?: string;
  /** This is the file in the editor, and a line to go to. */
  place?: { file: string; line?: number };
}

export const useNavigation = create<NavigationState>(() => ({
  view: "queues",
  panel: "details",
  resource: "memory",
  label: "",
}));

export const navigate = (change: Partial<NavigationState>): void => useNavigation.setState(change);
export const select = (selection?: Selection): void => navigate({ selection, panel: "details" });
export const openInEditor = (file: string, line?: number): void => navigate({ panel: "files", place: { file, line } });
export const togglePanel = (panel: Panel): void =>
  navigate({ panel: useNavigation.getState().panel === panel ? undefined : panel });

export const useSelected = (kind: Selection["kind"]): string | undefined =>
  useNavigation(({ selection }) => (selection?.kind === kind ? selection.name : undefined));

export function viewsOf(report?: Report): View[] {
  if (report?.scheduler === "storm") return ["topologies", "nodes", "compare"];
  return report?.reservations ? ["queues", "apps", "nodes", "plan", "compare"] : ["queues", "apps", "nodes", "compare"];
}

useWorkspace.subscribe(({ work, cause }, before) => {
  if (cause !== "opened" || work.inputs === before.work.inputs) return;
  navigate({ view: "queues", panel: "details", selection: undefined, queue: undefined, place: undefined });
});

// A new run may not have the view, the resource or the label that was chosen.
useRuns.subscribe(({ run }, before) => {
  if (!run || run === before.run) return;
  const { view, resource, label } = useNavigation.getState();
  const { summary, queues } = run.report;
  const views = viewsOf(run.report);
  // A Storm cluster can run out of CPU or of memory, so the page first shows the one that is used more.
  const { cpu = 0, memory = 0 } = summary.utilization;
  const first = cpu > memory ? "cpu" : "memory";
  navigate({
    view: views.includes(view) ? view : views[0],
    resource: before.run && Object.hasOwn(summary.utilization, resource) ? resource : first,
    label: Object.hasOwn(queues[0]?.partitions ?? {}, label) ? label : "",
  });
});
