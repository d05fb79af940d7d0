/** The connection to one `dralint lsp`. vscode-languageclient speaks the protocol. */

import * as timers from "node:timers/promises";

import type * as vscode from "vscode";
import { CloseAction, type ErrorHandler, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";

import { StartError } from "./program";

/** The pattern is for files that have another language, or none: without a Helm extension, a .tpl is plain text. */
export const DOCUMENTS = [
  { scheme: "file", language: "yaml" },
  { scheme: "file", language: "json" },
  { scheme: "file", language: "helm" },
  { scheme: "file", pattern: "**/*.{yaml,yml,json,tpl}" },
];

/**
 * A client whose failed start is one error. The library alone would try five times, and show several messages for
 * each. Once the server has run, the library's handling applies, which restarts it after a crash.
 */
export class Client extends LanguageClient {
  private hasStarted = false;

  constructor(
    private readonly program: string,
    outputChannel: vscode.LogOutputChannel,
  ) {
    super(
      "dralint",
      "dralint",
      { command: program, args: ["lsp"], options: { shell: false } },
      {
        documentSelector: DOCUMENTS,
        outputChannel,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
      },
    );
  }

  async connect(timeoutSeconds: number): Promise<void> {
    const timeout = timers.setTimeout(timeoutSeconds * 1000, false, { ref: false });
    const start = this.start().then(
      () => true,
      () => false,
    );
    this.hasStarted = await Promise.race([start, timeout]);
    if (!this.hasStarted) {
      this.serverProcess?.kill("SIGKILL");
      throw new StartError(`"${this.program} lsp" does not start. The output may say why.`);
    }
  }

  async disconnect(): Promise<void> {
    try {
      await this.dispose();
    } catch {
      // The server is busy or has crashed. The library logs that, and ends the process.
    }
  }

  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    super.error(message, data, this.hasStarted && showNotification);
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (error, message, count) => usual.error(error, message, count),
      closed: () => (this.hasStarted ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }
}
