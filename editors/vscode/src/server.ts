/** Keeps one dralint running for the window, and tells the user when it cannot. */

import * as vscode from "vscode";

import { Client, DOCUMENTS } from "./client";
import { findProgram, StartError, thisHost } from "./program";
import { askVersion } from "./version";

const START_TIMEOUT_SECONDS = 60;

export class Server {
  private client: Client | undefined;
  private isWanted = false;
  /** Each start or stop waits for the one before it, so that two servers never run at once. */
  private lastChange = Promise.resolve();

  constructor(private readonly output: vscode.LogOutputChannel) {}

  /** dralint is not looked for until the user sees a file that it could check. VS Code opens others by itself. */
  startIfNeeded(): void {
    const isNeeded = vscode.window.visibleTextEditors.some(
      (editor) => vscode.languages.match(DOCUMENTS, editor.document) > 0,
    );
    if (isNeeded && !this.isWanted) {
      void this.restart();
    }
  }

  restartIfWanted(): void {
    if (this.isWanted) {
      void this.restart();
    }
  }

  restart(): Promise<void> {
    this.isWanted = true;
    return this.enqueue(async () => {
      await this.disconnect();
      await this.connect();
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.disconnect());
  }

  private enqueue(change: () => Promise<void>): Promise<void> {
    this.lastChange = this.lastChange.then(change).catch((error: unknown) => {
      void this.report(error);
    });
    return this.lastChange;
  }

  private async connect(): Promise<void> {
    const settings = vscode.workspace.getConfiguration("dralint");
    if (settings.get("enable") === false) {
      this.output.info("dralint is turned off by the setting dralint.enable.");
      return;
    }
    const program = findProgram(settings.get("path"), foldersOnDisk(), thisHost());
    const version = await askVersion(program, START_TIMEOUT_SECONDS);
    this.output.info(`Starting dralint ${version} from ${program}`);
    const client = new Client(program, this.output);
    await client.connect(START_TIMEOUT_SECONDS);
    this.client = client;
  }

  private async disconnect(): Promise<void> {
    await this.client?.disconnect();
    this.client = undefined;
  }

  private async report(error: unknown): Promise<void> {
    const message = error instanceof StartError ? error.message : `dralint does not start: ${String(error)}`;
    this.output.error(message);
    // A notification would turn "[text](target)" in a path or in a program's output into a link.
    const plainText = message.replaceAll("](", "] (");
    switch (await vscode.window.showErrorMessage(plainText, "Try Again", "Open Settings", "Show Output")) {
      case "Try Again":
        await this.restart();
        break;
      case "Open Settings":
        await vscode.commands.executeCommand("workbench.action.openSettings", "dralint.");
        break;
      case "Show Output":
        this.output.show();
        break;
    }
  }
}

function foldersOnDisk(): string[] {
  const uris = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  return uris.filter((uri) => uri.scheme === "file").map((uri) => uri.fsPath);
}
