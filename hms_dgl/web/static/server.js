// Requests, and what to say when one fails.

import { say, sayReason } from "./words.js";

// `body` is the server's account of the failure. With no `status`, there was no reply.
export class Failure extends Error {
  constructor(status, body = {}) {
    super();
    Object.assign(this, { status, body });
  }

  get text() {
    if (this.body.reason) return sayReason(this.body);
    if (this.status === 422 && this.body.detail) return this.body.detail;
    const key = { 0: "no_server", 413: "request_too_large", 429: "server_busy", 503: "cut_short" }[this.status];
    return say(key ?? "server_error", { status: this.status, detail: this.body.detail ?? "" });
  }
}

export async function post(path, type, body, signal) {
  const reply = await fetch(path, { method: "POST", headers: { "Content-Type": type }, body, signal }).catch(() => null);
  if (!reply?.ok) throw new Failure(reply?.status ?? 0, await reply?.json().catch(() => undefined));
  return reply;
}

// A reply may also break off after it has begun.
export const asFailure = (error) => (error instanceof Failure ? error : new Failure(503));

export async function* jsonLines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let start = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = piece.value.split("\n");
    lines[0] = start + lines[0];
    start = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}
