// What the user has given, and the run that it led to.
import { create } from "zustand";
import type { Example, Failure, Options, Progress } from "../core/protocol";
import { Engine, type Finished } from "../engine/engine";
import { asFailure } from "../engine/failure";
import { baseName, filesOf, readFiles, type UserFile, withFiles } from "./files";

export interface Run extends Finished {
  id: number;
  engine: Engine;
}

export type Outcome =
  | { status: "starting" }
  | { status: "empty" }
  | { status: "running"; progress?: Progress }
  | { status: "cancelled" }
  | { status: "failed"; failure: Failure }
  | { status: "done"; run: Run };

interface Workspace {
  examples: Example[];
  /** The example on show, for as long as its files are untouched. */
  example?: Example;
  files: UserFile[];
  options: Options;
  outcome: Outcome;
}

export const useWorkspace = create<Workspace>(() => ({
  examples: [],
  files: [],
  options: {},
  outcome: { status: "starting" },
}));

const { getState: get, setState: set } = useWorkspace;

let engine: Engine | undefined;
let turn = 0;

/** Abandons whatever is under way. The function returned says whether this turn is still the latest. */
function begin(outcome: Outcome): () => boolean {
  engine?.close();
  engine = undefined;
  set({ outcome });
  const mine = ++turn;
  return () => mine === turn;
}

function fail(thrown: unknown): void {
  begin({ status: "failed", failure: asFailure(thrown) });
}

/** Fetches the examples and runs the first, unless the user has been quicker. */
export async function start(): Promise<void> {
  const isLatest = begin({ status: "starting" });
  let librarian: Engine | undefined;
  try {
    librarian = new Engine();
    const examples = await librarian.examples();
    set({ examples });
    if (isLatest() && examples[0]) openExample(examples[0]);
  } catch (thrown) {
    if (isLatest()) fail(thrown);
  } finally {
    librarian?.close();
  }
}

export async function run(): Promise<void> {
  const { files, options, examples } = get();
  if (files.length === 0) return examples.length === 0 ? start() : void begin({ status: "empty" });
  const isLatest = begin({ status: "running" });
  try {
    const mine = new Engine();
    engine = mine;
    const finished = await mine.run(files, options, (progress) => {
      if (isLatest()) set({ outcome: { status: "running", progress } });
    });
    if (isLatest()) set({ outcome: { status: "done", run: { ...finished, id: turn, engine: mine } } });
  } catch (thrown) {
    if (isLatest()) fail(thrown);
  }
}

export function cancel(): void {
  begin({ status: "cancelled" });
}

function change(inputs: Partial<Workspace>): void {
  set(inputs);
  void run();
}

export function openExample(example: Example): void {
  change({ example, files: filesOf(example), options: {} });
}

export function runWith(options: Options): void {
  change({ options });
}

export function removeFile(name: string): void {
  change({ example: undefined, files: get().files.filter((file) => file.name !== name) });
}

export type Intent = "open" | "add";

/** Opening starts over, unless it brings a file that the scenario was found to lack. */
export async function takeFiles(chosen: File[], intent: Intent): Promise<void> {
  if (chosen.length === 0) return;
  const { outcome } = get();
  const missing = outcome.status === "failed" ? (outcome.failure.missing ?? []).map(baseName) : [];
  const adds = intent === "add" || chosen.some((file) => missing.includes(file.name));
  const isLatest = begin({ status: "running" });
  try {
    const files = await readFiles(chosen);
    if (!isLatest()) return;
    change({
      example: undefined,
      files: withFiles(adds ? get().files : [], files),
      options: adds ? get().options : {},
    });
  } catch (thrown) {
    if (isLatest()) fail(thrown);
  }
}
