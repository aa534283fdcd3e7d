import type { Failure } from "../core/protocol";

/** A request that the core, or the page on its behalf, turned down. */
export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.findings.map((finding) => finding.message).join("\n"));
  }
}

export function failureOf(kind: Failure["kind"], message: string, file = ""): Failure {
  return { kind, findings: [{ severity: "error", code: kind, file, line: 0, message }] };
}

/** Whatever was thrown, in the form in which the page shows it. */
export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof FailureError) return thrown.failure;
  return failureOf("internal", thrown instanceof Error ? thrown.message : String(thrown));
}
