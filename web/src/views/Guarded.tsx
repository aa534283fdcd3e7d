import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";

/** Keeps a part that is loading, or has failed, from taking the page with it. It tries again when its subject changes. */
export function Guarded({ subject, children }: { subject: unknown[]; children: ReactNode }) {
  return (
    <ErrorBoundary
      resetKeys={subject}
      fallbackRender={({ error }) => (
        <p className="nothing" role="alert">
          This part of the page failed: {(error as Error).message}. Your work is kept, so a reload is safe.
        </p>
      )}
    >
      <Suspense fallback={<progress aria-label="Loading" />}>{children}</Suspense>
    </ErrorBoundary>
  );
}
