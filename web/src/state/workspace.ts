// What the user has given and changed. It is all that a reload, a link or a bundle carries.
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
  /** The inputs before any change. */
  opened: Inputs;
  baseline?: Inputs;
  /** Says that the number of nodes is the page's guess. */
  assumed?: boolean;
  /** The text in the plugin editor. */
  source?: string;
}

interface Workspace {
  work: Work;
  /** The last work with changes that other work has replaced. */
  earlier?: Work;
  /** How the inputs came to be what they are. */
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
    tell({ text: `Your changes to ${before.title} are set aside.`, action: { name: "Go back", act: reopenEarlier } });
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

/** A change that may throw edits away comes with a way back. */
export function replaceInputs(inputs: Inputs, text: string): void {
  const before = currentWork().inputs;
  amend({ inputs });
  tell({ text, action: { name: "Undo", act: () => replaceInputs(before, "That is undone.") } });
}

export function removeFile(name: string): void {
  replaceInputs(
    withoutFiles(currentWork().inputs, (file) => file.name === name),
    `${name} is removed.`,
  );
}

let lastRevision: Promise<unknown> = Promise.resolve();

/** Changes the work with the core's help: one change at a time, and afresh if the user has meanwhile made another. */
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

/** The inputs with a workload generated afresh, unless they have one of the user's. */
async function withWorkload(inputs: Inputs, load: number): Promise<Inputs> {
  const own = ownOf(inputs);
  // What is wrong with the files is the run's to report.
  const files = load > 0 ? await draftFiles(own, { load }).catch(() => undefined) : [];
  const generated = files?.map((file) => ({ ...file, load }));
  return generated ? withFiles(own, generated) : inputs;
}

/** Without a load, a generated workload stays as it is. */
export const setUp = (options: Options, load?: number): Promise<void> =>
  revise(async (work) => {
    const { files, options: before } = work.inputs;
    const inputs = load === undefined ? { files, options } : await withWorkload({ files, options }, load);
    const assumed = work.assumed && options.nodes === before.nodes && options.nodeSize === before.nodeSize;
    // The user's own cluster corrects a guess, and is no change to compare.
    const opened = work.assumed && !assumed ? withWorkloadOf(inputs, { ...work.opened, options }) : work.opened;
    return { inputs, assumed, opened: work.inputs === work.opened && opened !== work.opened ? inputs : opened };
  });

const assumedNodes = 40;

/** Gives files that describe no nodes a cluster, and a workload if they lack that too. */
export const assumeCluster = (): Promise<void> =>
  revise(async ({ inputs: before, opened }) => {
    const inputs = await withWorkload({ ...before, options: { ...before.options, nodes: assumedNodes } }, 1);
    return { inputs, opened: before === opened ? inputs : opened, assumed: true };
  });

/** Adds files, and drops the page's guesses at whatever they bring. */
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
    if (isGenerated && (await probe(inputs).catch(() => undefined))?.length === 0) inputs = ownOf(inputs);
    const replacesGuess = assumed !== work.assumed || (isGenerated && !inputs.files.some((file) => file.load));
    return { inputs, assumed, opened: replacesGuess ? withoutGuesses(work.opened, inputs, files) : work.opened };
  });

/** Gives the files as they were opened the nodes or the workload that have taken the place of a guess. */
function withoutGuesses(opened: Inputs, current: Inputs, added: UserFile[]): Inputs {
  const brought = added.filter(({ name }) => !fileNamed(opened, name));
  const kept = current.files.some((file) => file.load) ? opened : ownOf(opened);
  return withFiles({ ...kept, options: current.options }, brought);
}
