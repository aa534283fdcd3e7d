// This opens work from examples, links, browser storage and the user's files.
import { create } from "zustand";
import { askSharedWorker } from "../engine/sharedWorker";
import type { Example } from "../generated/core";
import { loadSaved, startAutosave } from "../storage/browser";
import { takeLinkedWork, unpackWork } from "../storage/share";
import { baseName, isModule, readFiles, startsWith, type UserFile } from "./files";
import { navigate } from "./navigation";
import { showError } from "./notices";
import { withPlugins } from "./policies";
import { fail, pinBaseline, runAgain, useRuns } from "./runs";
import { addFiles, currentWork, newWork, openExample, openWork, updateWorkAsync, useWorkspace } from "./workspace";

export const useExamples = create<{ examples: Example[] }>(() => ({ examples: [] }));

const isBlank = () => currentWork().title === "";

/** Lists the examples, and opens the first unless there is work already. */
async function fetchExamples(): Promise<void> {
  try {
    const { examples = [] } = await askSharedWorker({ examples: {} });
    useExamples.setState({ examples });
    await restored;
    if (isBlank() && examples[0]) openExample(examples[0]);
  } catch (thrown) {
    if (isBlank()) fail(thrown);
  }
}

async function openLink(): Promise<void> {
  const work = await takeLinkedWork().catch(showError);
  if (work) openWork(work);
}

let restored: Promise<void>;

export function start(): void {
  restored = loadSaved().then((saved) => {
    if (saved && isBlank()) useWorkspace.setState({ work: saved.work, earlier: saved.earlier });
    return openLink();
  });
  startAutosave();
  window.addEventListener("hashchange", openLink);
  void fetchExamples();
}

export function tryAgain(): void {
  if (useExamples.getState().examples.length === 0) void fetchExamples();
  if (!isBlank()) void runAgain();
}

/** Pins the current run if there is no baseline yet, so that the next change can be compared with it. */
export function pinBaselineIfNone(): void {
  if (!currentWork().baseline) pinBaseline();
}

/** Runs the work with these modules, and shows the comparison. They replace the modules that have the same roles. */
export async function tryPlugins(modules: UserFile[]): Promise<void> {
  navigate({ panel: "policies" });
  pinBaselineIfNone();
  await updateWorkAsync(async ({ inputs }) => ({ inputs: await withPlugins(inputs, modules) }));
  if (currentWork().baseline) navigate({ view: "compare" });
}

export type Intent = "open" | "add";

/** Opening files starts new work, unless they are all plugins, or one is a file that the scenario is missing. */
export async function receiveFiles(chosen: File[], intent: Intent): Promise<void> {
  try {
    const files = await readFiles(chosen);
    const [first] = files;
    if (!first) return;
    const isLoneZip = files.length === 1 && startsWith(first, "PK\x03\x04");
    const bundled = isLoneZip && (await unpackWork(first.data, first.name));
    if (bundled) return openWork(bundled);
    const missing = (useRuns.getState().failure?.missing ?? []).map(baseName);
    if (files.every(isModule)) return await tryPlugins(files);
    if (intent === "open" && !files.some(({ name }) => missing.includes(name))) {
      const title = files.length > 1 ? `${first.name} and ${files.length - 1} more` : first.name;
      return openWork({ ...newWork(title, { files, options: {} }), baseline: currentWork().baseline });
    }
    await addFiles(files);
  } catch (thrown) {
    showError(thrown);
  }
}
