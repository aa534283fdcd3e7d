// The work is what the user has opened and changed. A reload, a link or a bundle keeps nothing else. Its field names
// are stored, so they must not change.
import { create } from "zustand";
import { draftFiles } from "../engine/clerk";
import { isAbout } from "../engine/failure";
import type { Draft, Options } from "../engine/protocol";
import type { Example } from "../generated/core";
import { decodeFile, fileNamed, type Inputs, type UserFile, withFiles, withoutFiles, withWorkloadOf } from "./files";
import { complain, tell } from "./notices";

export interface Work {
  title: string;
  story?: string;
  inputs: Inputs;
  /** These are the inputs before any change. */
  opened: Inputs;
  baseline?: Inputs;
  /** This is true if the page has guessed the number of nodes. */
  assumed?: boolean;
  /** This is the text in the plugin editor. */
  source?: string;
}

interface Workspace {
  work: Work;
  /** This is the last edited work that was replaced by other work. */
  earlier?: Work;
  /** This says how the inputs last changed. */
  cause: "opened" | "changed" | "typed";
}

const nothing: Inputs = { files: [], options: {} };

export const useWorkspace = create<Workspace>(() => ({
  work: { title: "", inputs: nothing, opened: nothing },
  cause: "opened",
}));

export const useWork = <T>(select: (work: Work) => T): T => useWorkspace(({ work }) => select(work));
export const currentWork = (): Work => useWorkspace.getState().work;

export function amend(change: Partial<Work>, cause: Workspace["cause"] = "changed"): void {
  useWorkspace.setState(({ work }) => ({ work: { ...work, ...change }, cause }));
}

export const freshWork = (title: string, inputs: Inputs): Work => ({ title, inputs, opened: inputs });

export function openWork(work: Work): void {
  const before = currentWork();
  const source = work.source ?? before.source;
  const losesChanges = before.inputs !== before.opened || (before.source ?? source) !== source;
  useWorkspace.setState({ work: { ...work, source }, cause: "opened" });
  tell();
  if (losesChanges) {
    useWorkspace.setState({ earlier: before });
    tell({
      text: `Your changes to ${before.title} were saved as earlier work.`,
      action: { name: "Go back", act: reopenEarlier },
    });
  }
}

export function reopenEarlier(): void {
  const { earlier } = useWorkspace.getState();
  useWorkspace.setState({ earlier: undefined });
  if (earlier) openWork(earlier);
}

export function openExample({ name, story, files }: Example): void {
  openWork({ ...freshWork(name, { files: files.map(decodeFile), options: {} }), story });
}

export function putFiles(files: UserFile[], cause?: Workspace["cause"]): void {
  amend({ inputs: withFiles(currentWork().inputs, files) }, cause);
}

/** Replaces the inputs and offers an undo, because edits may be lost. */
export function replaceInputs(inputs: Inputs, text: string): void {
  const before = currentWork().inputs;
  amend({ inputs });
  tell({ text, action: { name: "Undo", act: () => replaceInputs(before, "The change was undone.") } });
}

export function removeFile(name: string): void {
  replaceInputs(
    withoutFiles(currentWork().inputs, (file) => file.name === name),
    `${name} was removed.`,
  );
}

let lastRevision: Promise<unknown> = Promise.resolve();

/**
 * Applies a change that has to wait for the core. Changes run one at a time. A change starts again if the user has
 * edited the inputs in the meantime.
 */
export function revise(change: (work: Work) => Promise<Partial<Work>>): Promise<void> {
  const { opened } = currentWork();
  const attempt = async (): Promise<void> => {
    const before = currentWork();
    if (before.opened !== opened) return;
    const changes = await change(before);
    return currentWork().inputs === before.inputs ? amend(changes) : attempt();
  };
  const revision = lastRevision.then(attempt).catch(complain);
  lastRevision = revision;
  return revision;
}

/** Writes edits or a fix into the files' own text. */
export const rewrite = (wanted: Draft): Promise<void> =>
  revise(async ({ inputs }) => ({ inputs: withFiles(inputs, await draftFiles(inputs, wanted)) }));

const ownOf = (inputs: Inputs) => withoutFiles(inputs, (file) => file.load);

/** Returns the inputs with a newly generated workload, unless they have the user's own workload. */
async function withWorkload(inputs: Inputs, load: number): Promise<Inputs> {
  const own = ownOf(inputs);
  // If the files have an error, the run will report it.
  const files = load > 0 ? await draftFiles(own, { load }).catch(() => undefined) : [];
  const generated = files?.map((file) => ({ ...file, load }));
  return generated ? withFiles(own, generated) : inputs;
}

/** Applies the options of the cluster form. Without a load, a generated workload stays as it is. */
export const setUp = (options: Options, load?: number): Promise<void> =>
  revise(async (work) => {
    const { files, options: before } = work.inputs;
    const inputs = load === undefined ? { files, options } : await withWorkload({ files, options }, load);
    const assumed = work.assumed && options.nodes === before.nodes && options.nodeSize === before.nodeSize;
    // The user's cluster corrects a guess, so the files as they were opened get it too. It must not count as a change.
    const opened = work.assumed && !assumed ? withWorkloadOf(inputs, { ...work.opened, options }) : work.opened;
    // Files that were not edited before still count as not edited.
    const staysUnedited = work.inputs === work.opened && opened !== work.opened;
    return { inputs, assumed, opened: staysUnedited ? inputs : opened };
  });

const assumedNodes = 40;

/** Guesses a cluster for files that describe no nodes. If they have no workload, it generates one. */
export const assumeCluster = (): Promise<void> =>
  revise(async ({ inputs: before, opened }) => {
    const inputs = await withWorkload({ ...before, options: { ...before.options, nodes: assumedNodes } }, 1);
    return { inputs, opened: before === opened ? inputs : opened, assumed: true };
  });

/** Adds files. If they bring nodes or a workload, these replace the guessed ones. */
export const addFiles = (files: UserFile[]): Promise<void> =>
  revise(async (work) => {
    let inputs = withFiles(work.inputs, files);
    let { assumed } = work;
    const probe = (asked: Inputs) => draftFiles(ownOf(asked), { load: 1 });
    if (assumed) {
      const bare = { ...inputs, options: { ...inputs.options, nodes: undefined } };
      assumed = await probe(bare).then(
        () => false,
        (thrown) => isAbout(thrown, "no-nodes"),
      );
      if (!assumed) inputs = bare;
    }
    const isGenerated = inputs.files.some((file) => file.load);
    if (isGenerated) {
      // The core generates nothing for files that have their own workload.
      const generated = await probe(inputs).catch(() => undefined);
      if (generated?.length === 0) inputs = ownOf(inputs);
    }
    const replacesGuess = assumed !== work.assumed || (isGenerated && !inputs.files.some((file) => file.load));
    return { inputs, assumed, opened: replacesGuess ? withoutGuesses(work.opened, inputs, files) : work.opened };
  });

/** Gives the files as they were opened the nodes or the workload that have replaced a guess. */
function withoutGuesses(opened: Inputs, current: Inputs, added: UserFile[]): Inputs {
  const brought = added.filter(({ name }) => !fileNamed(opened, name));
  const kept = current.files.some((file) => file.load) ? opened : ownOf(opened);
  return withFiles({ ...kept, options: current.options }, brought);
}
