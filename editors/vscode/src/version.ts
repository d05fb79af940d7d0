/** Asks a program for its version, to learn whether it runs and is dralint before it is used as a server. */

import { execFile, type ExecFileException } from "node:child_process";

import { StartError } from "./program";

const VERSION_LINE = /^dralint (\d\S*)/m;
const MAX_QUOTED_CHARACTERS = 300;

export async function askVersion(program: string, timeoutSeconds: number): Promise<string> {
  const { error, stdout, stderr } = await run(program, timeoutSeconds);
  if (error !== null) {
    throw new StartError(`${program} does not start: ${explain(error, stderr)}`);
  }
  const version = VERSION_LINE.exec(stdout)?.[1];
  if (version === undefined) {
    throw new StartError(`${program} is not dralint: with --version it prints "${lastLine(stdout)}".`);
  }
  return version;
}

interface Outcome {
  error: ExecFileException | null;
  stdout: string;
  stderr: string;
}

function run(program: string, timeoutSeconds: number): Promise<Outcome> {
  const options = { timeout: timeoutSeconds * 1000, killSignal: "SIGKILL", windowsHide: true } as const;
  return new Promise((resolve) => {
    const child = execFile(program, ["--version"], options, (error, stdout, stderr) => {
      resolve({ error, stdout, stderr });
    });
    child.stdin?.end();
  });
}

function explain(error: ExecFileException, stderr: string): string {
  if (error.killed) {
    return "it did not answer in time.";
  }
  if (error.code === "ENOENT") {
    // The file itself was found, so what is missing is the program in its first line.
    return "its Python is missing. If its virtual environment was moved, create that again.";
  }
  if (lastLine(stderr) !== "") {
    return lastLine(stderr);
  }
  if (typeof error.code === "number") {
    return `it exited with code ${String(error.code)}.`;
  }
  return error.signal ? `it was stopped by ${error.signal}.` : error.message;
}

/** The last line of a Python traceback says what went wrong. */
function lastLine(output: string): string {
  const line = output.trim().split("\n").at(-1) ?? "";
  return line.slice(0, MAX_QUOTED_CHARACTERS);
}
