// What tools/build.js writes into the bundles.

declare const SOLVER_URL: string;
declare const UNPACKER_SOURCE: string;
declare const WORKER_SOURCE: string;
declare const RECIPES: import("./gallery/shelves").Recipe[];

interface Window {
  /** Set by boot.ts. */
  grundySolver: Promise<WebAssembly.Module>;
}
