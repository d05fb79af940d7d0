/** Finds the dralint program. This module does not import VS Code, so plain Node can test it. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

/** What the search needs to know about the computer. */
export interface Host {
  readonly isWindows: boolean;
  readonly home: string;
  /** The value of PATH. */
  readonly searchPath: string;
  isExecutable(file: string): boolean;
}

/** A reason why dralint cannot run, with a message for the user. */
export class StartError extends Error {}

const VIRTUAL_ENVIRONMENTS = [".venv", "venv"];
const WORKSPACE_FOLDER_PREFIX = /^\$\{workspaceFolder\}(?=[/\\])/;
const HOME_PREFIX = /^(~|\$\{userHome\})(?=[/\\])/;

const HOW_TO_INSTALL =
  'Install it with "pip install ." in a clone of its repository, or with "pip install git+URL". It is not on PyPI.';

export function thisHost(): Host {
  return {
    isWindows: process.platform === "win32",
    home: os.homedir(),
    searchPath: process.env.PATH ?? "",
    isExecutable(file) {
      try {
        fs.accessSync(file, fs.constants.X_OK);
        return fs.statSync(file).isFile();
      } catch {
        return false;
      }
    },
  };
}

/**
 * The absolute path of dralint: the one that the setting names, or else the first in a virtual environment of one of
 * the workspace's folders, or else the first on PATH. A wrong setting is an error, and no other dralint replaces it.
 */
export function findProgram(setting: unknown, folders: readonly string[], host: Host): string {
  const name = setting ?? "";
  if (typeof name !== "string") {
    throw new StartError(`The setting dralint.path must be a string, not ${JSON.stringify(name)}.`);
  }
  if (name.trim() !== "") {
    return findBySetting(name.trim(), folders, host);
  }
  const program = firstExecutable([...inVirtualEnvironments(folders, host), ...onSearchPath("dralint", host)], host);
  if (program === undefined) {
    throw new StartError(
      `dralint was not found in the workspace's .venv or venv, or on PATH. ${HOW_TO_INSTALL} ` +
        "If it is installed elsewhere, set dralint.path.",
    );
  }
  return program;
}

function findBySetting(name: string, folders: readonly string[], host: Host): string {
  const paths = pathsOf(host);
  const expanded = name.replace(WORKSPACE_FOLDER_PREFIX, ".").replace(HOME_PREFIX, () => host.home);

  let candidates: string[];
  let reason = "is not an executable file";
  if (paths.isAbsolute(expanded)) {
    candidates = [paths.normalize(expanded)];
  } else if (paths.basename(expanded) === expanded) {
    candidates = onSearchPath(expanded, host);
    reason = "is not a program on PATH";
  } else {
    candidates = folders.map((folder) => paths.join(folder, expanded));
    reason = folders.length > 0 ? `${reason} in the workspace` : "is a relative path, and no folder is open";
  }

  const program = firstExecutable(candidates, host);
  if (program === undefined) {
    const hint = host.isWindows ? "the path of dralint.exe" : "the path of dralint";
    throw new StartError(
      `The setting dralint.path is "${name}", which ${reason}. Set it to ${hint}, without arguments, or clear it.`,
    );
  }
  return program;
}

function inVirtualEnvironments(folders: readonly string[], host: Host): string[] {
  // On Windows, the Python of MSYS2 uses bin too.
  const programFolders = host.isWindows ? ["Scripts", "bin"] : ["bin"];
  const candidates = [];
  for (const folder of folders) {
    for (const environment of VIRTUAL_ENVIRONMENTS) {
      for (const programFolder of programFolders) {
        candidates.push(pathsOf(host).join(folder, environment, programFolder, "dralint"));
      }
    }
  }
  return candidates;
}

/** Relative entries of PATH are left out: what they mean depends on where the editor was started. */
function onSearchPath(name: string, host: Host): string[] {
  const paths = pathsOf(host);
  const searchPath = host.isWindows ? host.searchPath.replaceAll('"', "") : host.searchPath;
  return searchPath
    .split(paths.delimiter)
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, name));
}

/** On Windows only an .exe counts, because a .cmd or .bat file needs a shell. */
function firstExecutable(candidates: readonly string[], host: Host): string | undefined {
  return candidates
    .map((file) => (host.isWindows && !/\.exe$/i.test(file) ? `${file}.exe` : file))
    .find((file) => host.isExecutable(file));
}

function pathsOf(host: Host): path.PlatformPath {
  return host.isWindows ? path.win32 : path.posix;
}
