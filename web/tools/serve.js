import { host } from "./host.js";

try {
  const { url } = await host(Number(process.argv[2] ?? 8000));
  console.log(`The playground is at ${url} until you press Ctrl-C.`);
} catch (error) {
  console.error(`error: ${error.message}\nhelp: give a free port, as in \`web/serve 8001\``);
  process.exitCode = 2;
}
