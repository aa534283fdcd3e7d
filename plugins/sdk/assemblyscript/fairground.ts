// Fairground's SDK for plugins in AssemblyScript. A plugin calls register, and exports the hooks:
//
//   export { manifest, pick, place, share } from "./fairground";
//
// Compile it with --use abort=fairground/abort --use seed=fairground/seed --use trace=fairground/trace.

/** The places in a list of resources that every cluster has. Memory is in MiB. */
export const MEMORY = 0;
/** Vcores under YARN, and hundredths of a core under Storm. */
export const CPU = 1;

/** The state at the moment of a call. */
export class Cluster {
  timeMs: i64 = 0;
  /** capacity, fair or storm. */
  scheduler: string = "";
  /** The names of the resources. The scheduler enforces the first `counted` of them. */
  resources: string[] = [];
  counted: i32 = 0;
  total: f64[] = [];
  /** By ID. It is empty for a plugin that only shares. */
  nodes: Node[] = [];
}

/** One machine. One that has left the cluster has no capacity. */
export class Node {
  id: i32 = 0;
  name: string = "";
  rack: string = "";
  label: string = "";
  capacity: f64[] = [];
  free: f64[] = [];
  containers: i32 = 0;
}

/** What one container needs. */
export class Request {
  size: f64[] = [];
  am: bool = false;
  /** The node IDs, and the racks, where it would rather run. */
  hosts: i32[] = [];
  racks: string[] = [];
}

/** An app's request for a number of identical containers. */
export class Ask extends Request {
  appId: i32 = 0;
  app: string = "";
  stage: string = "";
  user: string = "";
  queue: string = "";
  submitMs: i64 = 0;
  pending: i64 = 0;
  /** -1 if the containers have no set end. */
  durationMs: i64 = 0;
  /** The app's work that has not started, in resource-seconds. */
  remaining: f64[] = [];
  /** The use of the app's queue, divided by its share. */
  fullness: f64 = 0;
}

/** A queue or a user. */
export class Member {
  id: i32 = 0;
  name: string = "";
  isUser: bool = false;
  weight: f64 = 0;
  priority: i32 = 0;
  min: f64[] = [];
  max: f64[] = [];
  used: f64[] = [];
  demand: f64[] = [];
  usedSeconds: f64[] = [];
  /** What it has been given. Only a parent's is known. */
  share: f64[] = [];
}

/** What place or pick decides. Make one with choose or decline. */
export class Answer {
  chosen: bool = false;
  index: i32 = 0;
  score: f64 = 0;
  reason: string = "";
  retryMs: i64 = 0;
}

/** Chooses a node by its ID, or an ask by its index. The score only shows in explanations. */
export function choose(index: i32, score: f64 = 0): Answer {
  return { chosen: true, index, score };
}

/** Chooses nothing. The hook is called again when something changes or, if it is positive, after retryMs. */
export function decline(reason: string, retryMs: i64 = 0): Answer {
  return { reason, retryMs };
}

/** A setting that a scenario may give. */
export class Param {
  name: string = "";
  defaultValue: string = "";
  help: string = "";
}

/**
 * A name, and at least one of score, place, pick and share. The functions must not change their arguments, and must
 * copy what they keep.
 */
export class Plugin {
  name: string = "";
  params: Param[] = [];
  /** Is called once, before any of the others. */
  start: ((cluster: Cluster) => void) | null = null;

  /**
   * Rates a node that can take the request. The highest wins, and the lowest ID breaks a tie. Filter rules nodes out
   * first. Both must depend on their arguments alone, as their answers are kept until the node changes.
   */
  score: ((request: Request, node: Node) => f64) | null = null;
  filter: ((request: Request, node: Node) => bool) | null = null;
  /** Replaces score where a choice depends on the app, the time or other nodes. */
  place: ((cluster: Cluster, ask: Ask, legal: Node[]) => Answer) | null = null;
  /** Chooses what runs on a node. Under YARN it is called instead of score and place. */
  pick: ((cluster: Cluster, node: Node, asks: Ask[]) => Answer) | null = null;

  /** Returns a share for each child. They add up to no more than parent.share. */
  share: ((parent: Member, children: Member[], cluster: Cluster) => f64[][]) | null = null;
  /** How often share is called. */
  intervalMs: i64 = 1000;
}

let plugin = new Plugin();

/** Makes this the module's plugin. */
export function register(given: Plugin): void {
  plugin = given;
}

/** A parameter's value, or else its default. */
export function param(name: string): string {
  const block = host.config_get(toHost(name));
  const bytes = new Uint8Array(i32(host.length(block)));
  for (let i = 0; i < bytes.length; i++) bytes[i] = u8(host.load_u8(block + i));
  for (let i = 0; i < plugin.params.length && bytes.length === 0; i++) {
    if (plugin.params[i].name === name) return plugin.params[i].defaultValue;
  }
  return String.UTF8.decode(bytes.buffer);
}

/** A parameter that must be a number from least to most. */
export function numberParam(name: string, least: f64, most: f64): f64 {
  const text = param(name);
  const value = parseFloat(text);
  // parseFloat alone would read 4Gi as 4.
  let isNumber = value >= least && value <= most;
  for (let i = 0; i < text.length; i++) isNumber = isNumber && "0123456789+-.eE".includes(text.charAt(i));
  if (!isNumber) fail(`the parameter ${name} must be a number from ${least} to ${most}, not "${text}"`);
  return value;
}

/** Adds a line to the report's log. */
export function log(message: string): void {
  host.log_info(toHost(message));
}

let failure = "";

/** Ends the run with this message, once the current function has returned. */
export function fail(message: string): void {
  if (failure === "") failure = message;
}

// The rest is what the host and the compiler call. docs/dev/plugin-abi.md specifies the format.

namespace host {
  @external("extism:host/env", "input_length") export declare function input_length(): u64;
  @external("extism:host/env", "input_load_u64") export declare function input_load_u64(at: u64): u64;
  @external("extism:host/env", "alloc") export declare function alloc(length: u64): u64;
  @external("extism:host/env", "length") export declare function length(block: u64): u64;
  @external("extism:host/env", "load_u8") export declare function load_u8(at: u64): u32;
  @external("extism:host/env", "store_u8") export declare function store_u8(at: u64, value: u32): void;
  @external("extism:host/env", "store_u64") export declare function store_u64(at: u64, value: u64): void;
  @external("extism:host/env", "output_set") export declare function output_set(at: u64, length: u64): void;
  @external("extism:host/env", "error_set") export declare function error_set(block: u64): void;
  @external("extism:host/env", "config_get") export declare function config_get(key: u64): u64;
  @external("extism:host/env", "log_info") export declare function log_info(block: u64): void;
}

function toHost(text: string): u64 {
  const bytes = Uint8Array.wrap(String.UTF8.encode(text));
  const block = host.alloc(bytes.length);
  for (let i = 0; i < bytes.length; i++) host.store_u8(block + i, bytes[i]);
  return block;
}

export function abort(message: string | null = null, file: string | null = null, line: u32 = 0, _column: u32 = 0): void {
  host.error_set(toHost(`${message ? message : "an assertion failed"}, at ${file ? file : "?"}:${line}`));
  unreachable();
}

/** Math.random gives the same numbers in every run. */
export function seed(): f64 {
  return 1;
}

export function trace(message: string, n: i32 = 0, a: f64 = 0, b: f64 = 0, c: f64 = 0, d: f64 = 0, e: f64 = 0): void {
  log(`${message} ${[a, b, c, d, e].slice(0, n).join(" ")}`);
}

/** The call's input, and the index of its next word. */
const input: i64[] = [];
let cursor = 0;

function readLong(): i64 {
  return input[cursor++];
}

function readInt(): i32 {
  return i32(readLong());
}

function readFloat(): f64 {
  return reinterpret<f64>(readLong());
}

/** Returns known, and allocates nothing, if that is ASCII and is what it reads. */
function readText(known: string = ""): string {
  const length = readInt();
  const start = input.dataStart + 8 * cursor;
  cursor += (length + 7) >> 3;
  let isKnown = length === known.length;
  for (let i = 0; isKnown && i < length; i++) isKnown = i32(load<i8>(start + i)) === known.charCodeAt(i);
  return isKnown ? known : String.UTF8.decodeUnsafe(start, length);
}

function readList<T>(item: () => T, length: i32 = readInt()): T[] {
  const list = new Array<T>(length);
  for (let i = 0; i < length; i++) list[i] = item();
  return list;
}

function readAmounts(into: f64[]): void {
  for (let i = 0; i < cluster.resources.length; i++) into[i] = readFloat();
}

function readAsk(ask: Ask): Ask {
  readAmounts(ask.size);
  ask.am = readLong() !== 0;
  ask.hosts = readList<i32>(readInt);
  ask.racks = readList<string>(() => readText());
  ask.appId = readInt();
  ask.app = readText(ask.app);
  ask.stage = readText(ask.stage);
  ask.user = readText(ask.user);
  ask.queue = readText(ask.queue);
  ask.submitMs = readLong();
  ask.pending = readLong();
  ask.durationMs = readLong();
  readAmounts(ask.remaining);
  return ask;
}

function readMember(): Member {
  const member = new Member();
  member.id = readInt();
  member.name = readText();
  member.isUser = readLong() !== 0;
  member.weight = readFloat();
  member.priority = readInt();
  readAmounts(member.min);
  readAmounts(member.max);
  readAmounts(member.used);
  readAmounts(member.demand);
  readAmounts(member.usedSeconds);
  return member;
}

const cluster = new Cluster();
/** The number of calls so far, and for each node the call at which it last changed. */
let calls = 0;
const changedAt: i32[] = [];

/** Brings the cluster up to date, and says whether the plugin may go on. */
function begin(): bool {
  input.length = i32(host.input_length() >> 3);
  for (let i = 0; i < input.length; i++) input[i] = host.input_load_u64(8 * i);
  cursor = 0;
  cluster.timeMs = readLong();
  if (readLong() !== 0) {
    cluster.scheduler = readText();
    cluster.resources = readList<string>(() => readText());
    cluster.counted = readInt();
  }
  readAmounts(cluster.total);
  calls++;
  for (let changed = readInt(); changed > 0; changed--) {
    const id = readInt();
    if (id === cluster.nodes.length) cluster.nodes.push({ id });
    const node = cluster.nodes[id];
    node.name = readText(node.name);
    node.rack = readText(node.rack);
    node.label = readText(node.label);
    readAmounts(node.capacity);
    readAmounts(node.free);
    node.containers = readInt();
    changedAt[id] = calls;
  }
  const start = plugin.start;
  if (start && calls === 1) start(cluster);
  return failure === "";
}

function failed(): i32 {
  host.error_set(toHost(failure));
  return 1;
}

function respond(words: i64[]): i32 {
  if (failure !== "") return failed();
  const block = host.alloc(8 * words.length);
  for (let i = 0; i < words.length; i++) host.store_u64(block + 8 * i, words[i]);
  host.output_set(block, 8 * words.length);
  return 0;
}

function respondWith(answer: Answer): i32 {
  if (answer.chosen) return respond([1, answer.index, reinterpret<i64>(answer.score)]);
  const reason = Uint8Array.wrap(String.UTF8.encode(answer.reason));
  const words = new Array<i64>(2 + ((reason.length + 7) >> 3));
  words[1] = reason.length;
  for (let i = 0; i < reason.length; i++) words[2 + (i >> 3)] |= i64(reason[i]) << (8 * (i & 7));
  words.push(answer.retryMs);
  return respond(words);
}

function quote(text: string): string {
  let quoted = "";
  for (let i = 0; i < text.length; i++) {
    const character = text.charCodeAt(i) < 32 ? " " : text.charAt(i);
    quoted += character === '"' || character === "\\" ? `\\${character}` : character;
  }
  return `"${quoted}"`;
}

export function manifest(): i32 {
  const hooks: string[] = [];
  if (plugin.score || plugin.filter || plugin.place) hooks.push('"place"');
  if (plugin.pick) hooks.push('"pick"');
  if (plugin.share) hooks.push('"share"');
  const params = plugin.params.map<string>(
    (p: Param) => `{"name":${quote(p.name)},"default":${quote(p.defaultValue)},"help":${quote(p.help)}}`,
  );
  if (plugin.name === "") fail("no plugin is registered; call register, with a name");
  if (failure !== "") return failed();
  const block = toHost(
    `{"name":${quote(plugin.name)},"abi":1,"hooks":[${hooks.join(",")}],"params":[${params.join(",")}],"intervalMs":${plugin.intervalMs}}`,
  );
  host.output_set(block, host.length(block));
  return 0;
}

/** The scores for one kind of request. NaN stands for a node that the filter rules out. */
class Scores {
  request: Request = new Request();
  values: f64[] = [];
  scoredAt: i32[] = [];
}

const keptRequests = 64;
const scoreCache: Scores[] = [];

function equal<T>(a: T[], b: T[]): bool {
  let same = a.length === b.length;
  for (let i = 0; same && i < a.length; i++) same = a[i] === b[i];
  return same;
}

function isAlike(a: Request, b: Request): bool {
  return equal(a.size, b.size) && a.am === b.am && equal(a.hosts, b.hosts) && equal(a.racks, b.racks);
}

function scoresFor(request: Request): Scores {
  let i = scoreCache.length - 1;
  while (i >= 0 && !isAlike(scoreCache[i].request, request)) i--;
  if (i < 0) {
    if (scoreCache.length === keptRequests) scoreCache.shift();
    const kept: Request = { size: request.size.slice(), am: request.am, hosts: request.hosts, racks: request.racks };
    i = scoreCache.push({ request: kept }) - 1;
  }
  const scores = scoreCache[i];
  while (scores.values.length < cluster.nodes.length) {
    scores.values.push(0);
    scores.scoredAt.push(0);
  }
  return scores;
}

function rate(request: Request, node: Node): f64 {
  const filter = plugin.filter;
  const score = plugin.score;
  if (filter && !filter(request, node)) return NaN;
  const value = score ? score(request, node) : 0;
  if (isNaN(value)) fail(`its score for ${node.name} is NaN`);
  return value;
}

/** This loop runs for every legal node in every call, so it reads its lists by address, with no checks. */
function placeByScore(request: Request): Answer {
  const scores = scoresFor(request);
  const values = scores.values.dataStart;
  const scoredAt = scores.scoredAt.dataStart;
  const changed = changedAt.dataStart;
  let best = -1;
  let highest = -Infinity;
  for (let first = 0, words = readInt(); words > 0; words--, first += 64) {
    for (let word = readLong(); word !== 0; word &= word - 1) {
      const id = first + i32(ctz(word));
      if (load<i32>(scoredAt + 4 * id) < load<i32>(changed + 4 * id)) {
        scores.values[id] = rate(request, cluster.nodes[id]);
        scores.scoredAt[id] = calls;
      }
      const value = load<f64>(values + 8 * id);
      if (value > highest || (best < 0 && value === highest)) {
        best = id;
        highest = value;
      }
    }
  }
  return best < 0 ? decline("its filter passes none") : choose(best, highest);
}

function readLegalNodes(): Node[] {
  const legal: Node[] = [];
  for (let first = 0, words = readInt(); words > 0; words--, first += 64) {
    for (let word = readLong(); word !== 0; word &= word - 1) legal.push(cluster.nodes[first + i32(ctz(word))]);
  }
  return legal;
}

/** Each call reuses it. */
const placed = new Ask();

export function place(): i32 {
  if (!begin()) return failed();
  const ask = readAsk(placed);
  ask.fullness = readFloat();
  readInt(); // how many containers it may place; this SDK places one
  const own = plugin.place;
  return respondWith(own ? own(cluster, ask, readLegalNodes()) : placeByScore(ask));
}

let lastAsks: Ask[] = [];

export function pick(): i32 {
  if (!begin()) return failed();
  const node = cluster.nodes[readInt()];
  lastAsks = readList<Ask>((): Ask => {
    const before = readInt();
    const ask = before < 0 ? readAsk(new Ask()) : lastAsks[before];
    ask.fullness = readFloat();
    return ask;
  });
  return respondWith(plugin.pick!(cluster, node, lastAsks.slice()));
}

let lastMembers: Member[] = [];

export function share(): i32 {
  if (!begin()) return failed();
  const members: Member[] = [];
  const families: Member[][] = [];
  for (let count = readInt(); count > 0; count--) {
    const before = readInt();
    const member = before < 0 ? readMember() : lastMembers[before];
    const parent = readInt();
    member.share = parent < 0 ? member.max : [];
    if (parent >= 0) families[parent].push(member);
    members.push(member);
    families.push([]);
  }
  lastMembers = members;

  const words: i64[] = [];
  for (let i = 0; i < members.length; i++) {
    const parent = members[i];
    for (let r = 0; r < parent.share.length; r++) words.push(reinterpret<i64>(parent.share[r]));
    const children = families[i];
    if (children.length === 0) continue;
    const given = plugin.share!(parent, children.slice(), cluster);
    if (given.length !== children.length || given.some((one: f64[]) => one.length !== cluster.resources.length)) {
      fail(`under ${parent.name}, share must give each child an amount of each resource`);
      return failed();
    }
    for (let n = 0; n < children.length; n++) children[n].share = given[n];
  }
  return respond(words);
}
