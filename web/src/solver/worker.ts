// The worker's end of a `Client`. Its first message is the compiled solver, and the rest are questions.

import { start } from "./instance";
import type { Progress, Question, Reply } from "./protocol";

export type Report = { progress: Progress } | { reply: Reply } | { crash: string };

const report = (message: Report) => postMessage(message);
let solver: ReturnType<typeof start> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Question>) => {
  try {
    if (solver) {
      report({ reply: (await solver).ask(data as Question) });
    } else {
      solver = start(data, (progress) => report({ progress }));
      await solver;
    }
  } catch (error) {
    report({ crash: String(error) });
  }
};
