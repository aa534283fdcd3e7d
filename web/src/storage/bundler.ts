// This runs in a worker, because a bundle with a trace in it takes seconds to pack.
import { expose } from "comlink";
import { pack, unpack } from "./bundle";

const api = { pack, unpack };

export type Bundler = typeof api;

expose(api);
