import type { Failure } from "./protocol";

/** The core answered a request with an error. */
export class CoreError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.findings.map((finding) => finding.message).join("\n"));
  }
}

/** Converts anything that was thrown to the form in which the page shows errors. */
export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof CoreError) return thrown.failure;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { kind: "internal", findings: [{ severity: "error", code: "internal", file: "", line: 0, message }] };
}

export const hasFindingCode = (thrown: unknown, code: string): boolean =>
  asFailure(thrown).findings.some((finding) => finding.code === code);
