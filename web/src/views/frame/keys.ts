import { useEffect } from "react";
import { navigate, select, togglePanel, viewsOf } from "../../state/navigation";
import { useRuns } from "../../state/runs";
import { moveCursor, pan, showAll, step, togglePlay, useTime, zoomBy } from "../../state/time";
import { chooseFiles } from "./FileInput";

const stepCount = ({ shiftKey }: KeyboardEvent) => (shiftKey ? 10 : 1);

function showView({ key }: KeyboardEvent): void {
  const view = viewsOf(useRuns.getState().run?.report)[Number(key) - 1];
  if (view) navigate({ view });
}

/** Each binding has its label in the help, its values of `event.key`, a description and an action. */
export const bindings: [shown: string, keys: string[], description: string, perform: (event: KeyboardEvent) => void][] =
  [
    ["Space", [" "], "Play or pause", togglePlay],
    [
      "← →",
      ["ArrowLeft", "ArrowRight"],
      "Move one step, or ten with Shift",
      (e) => step(e.key === "ArrowLeft" ? -stepCount(e) : stepCount(e)),
    ],
    [
      "Home End",
      ["Home", "End"],
      "Go to the start or the end",
      (e) => moveCursor(e.key === "Home" ? 0 : useTime.getState().endMs),
    ],
    ["W S", ["w", "s"], "Zoom in or out", (e) => zoomBy(e.key === "w" ? 0.5 : 2)],
    ["A D", ["a", "d"], "Pan", (e) => pan(e.key === "a" ? -0.25 : 0.25)],
    ["0", ["0"], "Show the whole run", showAll],
    ["1 2 3 4 5", ["1", "2", "3", "4", "5"], "Choose a view", showView],
    [
      "F P",
      ["f", "p"],
      "Show or hide the files or the policies",
      (e) => togglePanel(e.key === "f" ? "files" : "policies"),
    ],
    ["Esc", ["Escape"], "Go back to the overview", () => select()],
    ["O", ["o"], "Open files", () => chooseFiles("open")],
    ["E", ["e"], "Choose an example", () => navigate({ dialog: "examples" })],
    ["?", ["?"], "Show these shortcuts", () => navigate({ dialog: "keys" })],
  ];

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as Element;
  const isTaken =
    target.closest("input:not([type=range]), select, dialog, .editor") ||
    (event.key === " " && target.closest("button, summary"));
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const perform = bindings.find(([, keys]) => keys.includes(event.key))?.[3];
  if (perform) event.preventDefault();
  perform?.(event);
}

export function useKeys(): void {
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
