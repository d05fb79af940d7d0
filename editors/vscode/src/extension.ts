/** The entry point. VS Code does not load it in an untrusted or a virtual workspace; package.json says so. */

import * as vscode from "vscode";

import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("dralint", { log: true });
  const server = new Server(output);
  running = server;

  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("dralint.restart", () => server.restart()),
    vscode.commands.registerCommand("dralint.showOutput", () => {
      output.show();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => {
      server.startIfNeeded();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("dralint.path") || change.affectsConfiguration("dralint.enable")) {
        server.restartIfWanted();
      }
    }),
    // A folder may bring a virtual environment, or take one away.
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      server.restartIfWanted();
    }),
  );

  server.startIfNeeded();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
