import * as assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { describe, it } from "node:test";

import { findProgram, type Host, StartError, thisHost } from "../src/program";

function linux(...programs: string[]): Host {
  const searchPath = "/usr/local/bin::.:tools:/usr/bin";
  return { isWindows: false, home: "/home/me", searchPath, isExecutable: (file) => programs.includes(file) };
}

function windows(...programs: string[]): Host {
  const searchPath = 'C:\\Windows;.;"C:\\Program Files\\Python\\Scripts"';
  return { isWindows: true, home: "C:\\Users\\me", searchPath, isExecutable: (file) => programs.includes(file) };
}

function assertRefused(setting: unknown, folders: string[], host: Host, message: RegExp): void {
  assert.throws(
    () => findProgram(setting, folders, host),
    (error) => {
      assert.ok(error instanceof StartError);
      assert.match(error.message, message);
      return true;
    },
  );
}

describe("without a setting", () => {
  it("takes .venv, then venv, then the next folder, then PATH", () => {
    const inOrder = [
      "/a/.venv/bin/dralint",
      "/a/venv/bin/dralint",
      "/b/.venv/bin/dralint",
      "/b/venv/bin/dralint",
      "/usr/local/bin/dralint",
      "/usr/bin/dralint",
    ];
    inOrder.forEach((program, index) => {
      assert.equal(findProgram("", ["/a", "/b"], linux(...inOrder.slice(index))), program);
    });
  });

  it("knows the layouts of Windows, and quotes in its PATH", () => {
    const inOrder = [
      "C:\\a\\.venv\\Scripts\\dralint.exe",
      "C:\\a\\.venv\\bin\\dralint.exe",
      "C:\\a\\venv\\Scripts\\dralint.exe",
      "C:\\Program Files\\Python\\Scripts\\dralint.exe",
    ];
    inOrder.forEach((program, index) => {
      assert.equal(findProgram("", ["C:\\a"], windows(...inOrder.slice(index))), program);
    });
  });

  it("uses PATH when no folder is open", () => {
    assert.equal(findProgram("", [], linux("/usr/bin/dralint")), "/usr/bin/dralint");
  });

  it("takes a missing or blank setting for none", () => {
    for (const setting of [undefined, null, " "]) {
      assert.equal(findProgram(setting, [], linux("/usr/bin/dralint")), "/usr/bin/dralint");
    }
  });

  it("leaves out relative entries of PATH", () => {
    assertRefused("", ["/a"], linux("dralint", "tools/dralint", "/a/dralint", "/a/tools/dralint"), /not found/);
    assertRefused("", ["C:\\a"], windows("dralint.exe", "C:\\a\\dralint.exe"), /not found/);
  });

  it("leaves out what needs a shell on Windows", () => {
    assertRefused("", [], windows("C:\\Windows\\dralint.cmd", "C:\\Windows\\dralint"), /not found/);
  });

  it("says how to install dralint, and never by its name", () => {
    assertRefused("", ["/a"], linux(), /"pip install \." in a clone .* "pip install git\+URL"/);
    assertRefused("", ["/a"], linux(), /^(?!.*install dralint)/);
  });
});

describe("with a setting", () => {
  const others = ["/a/.venv/bin/dralint", "/usr/bin/dralint"];
  const meanings = {
    "/opt/my tools/dralint": "/opt/my tools/dralint",
    "~/bin/dralint": "/home/me/bin/dralint",
    "${userHome}/bin/dralint": "/home/me/bin/dralint",
    "env/bin/dralint": "/b/env/bin/dralint",
    "./dralint": "/a/dralint",
    "${workspaceFolder}/dralint": "/b/dralint",
    "dralint-next": "/usr/bin/dralint-next",
    dralint: "/usr/bin/dralint",
    "/opt/$HOME;x/dralint": "/opt/$HOME;x/dralint",
  };
  for (const [setting, program] of Object.entries(meanings)) {
    it(`takes ${setting} for ${program}`, () => {
      assert.equal(findProgram(setting, ["/a", "/b"], linux(program, ...others)), program);
    });
  }

  it("takes either slash on Windows, with or without .exe", () => {
    const program = "C:\\Users\\me\\env\\dralint.exe";
    for (const setting of [program, "C:/Users/me/env/dralint", "~\\env\\dralint", "env/dralint.exe"]) {
      assert.equal(findProgram(setting, ["C:\\Users\\me"], windows(program)), program);
    }
  });

  it("says what is wrong with it, and takes no other dralint", () => {
    const host = linux(...others);
    assertRefused("/opt/dralint", ["/a"], host, /"\/opt\/dralint", which is not an executable file\./);
    assertRefused("env/dralint", ["/a"], host, /not an executable file in the workspace/);
    assertRefused("env/dralint", [], host, /no folder is open/);
    assertRefused("python -m dralint", ["/a"], host, /not a program on PATH.*without arguments/);
    assertRefused(["dralint"], ["/a"], host, /must be a string, not \["dralint"\]/);
    assertRefused("C:\\dralint.cmd", [], windows("C:\\dralint.cmd"), /the path of dralint\.exe/);
  });
});

describe("on this computer", () => {
  it("only a file that may be run is a program", (test) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dralint-"));
    test.after(() => {
      fs.rmSync(folder, { recursive: true });
    });
    fs.writeFileSync(path.join(folder, "program"), "", { mode: 0o755 });
    fs.writeFileSync(path.join(folder, "text"), "", { mode: 0o644 });

    const host = thisHost();
    const programs = ["program", "text", "missing", ".", "nul\0"].filter((name) =>
      host.isExecutable(path.join(folder, name)),
    );
    // Windows has no permission to run a file.
    assert.deepEqual(programs, host.isWindows ? ["program", "text"] : ["program"]);
  });
});
