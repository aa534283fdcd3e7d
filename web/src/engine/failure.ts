import type { Failure } from "./protocol";

/** A request that the core turned down. */
export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.findings.map((finding) => finding.message).join("\n"));
  }
}

/** Whatever was thrown, in the form in which the page shows it. */
export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof FailureError) return thrown.failure;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { kind: "internal", findings: [{ severity: "error", code: "internal", file: "", line: 0, message }] };
}

export const isAbout = (thrown: unknown, code: string): boolean =>
  asFailure(thrown).findings.some((finding) => finding.code === code);
