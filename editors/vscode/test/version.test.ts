import * as assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, describe, it } from "node:test";

import { askVersion } from "../src/version";

const PATIENT_SECONDS = 120;

describe("asking for the version", { skip: process.platform === "win32" && "these programs are sh scripts" }, () => {
  // A shell would stumble over this name.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dralint $(it's); "));
  after(() => {
    fs.rmSync(folder, { recursive: true });
  });

  function script(body: string, interpreter = "/bin/sh"): string {
    const file = path.join(folder, "dralint");
    fs.writeFileSync(file, `#!${interpreter}\n${body}\n`, { mode: 0o755 });
    return file;
  }

  it("gives the version of dralint", async () => {
    assert.equal(await askVersion(script('[ "$*" = --version ] && echo dralint 1.2.3'), PATIENT_SECONDS), "1.2.3");
  });

  const failures = {
    "echo Python 3.12.0": /is not dralint: with --version it prints "Python 3.12.0"/,
    cat: /is not dralint/,
    "printf 'Traceback\\nImportError: click\\n' >&2; exit 1": /does not start: ImportError: click$/,
    "exit 3": /does not start: it exited with code 3/,
    "kill -TERM $$": /does not start: it was stopped by SIGTERM/,
  };
  for (const [body, message] of Object.entries(failures)) {
    it(`explains a program that does: ${body}`, async () => {
      await assert.rejects(askVersion(script(body), PATIENT_SECONDS), message);
    });
  }

  it("explains a virtual environment that was moved", async () => {
    await assert.rejects(askVersion(script("", "/no/such/python"), PATIENT_SECONDS), /its Python is missing/);
  });

  it("gives up on a program that does not answer", async () => {
    await assert.rejects(askVersion(script("exec sleep 600"), 0.1), /did not answer in time/);
  });
});
