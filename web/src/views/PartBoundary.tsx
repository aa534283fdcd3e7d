import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";

/**
 * Shows progress or an error for one part of the page, so that the rest keeps working. It tries again when `subject`
 * changes.
 */
export function PartBoundary({ subject, children }: { subject: unknown[]; children: ReactNode }) {
  return (
    <ErrorBoundary
      resetKeys={subject}
      fallbackRender={({ error }) => (
        <p className="empty" role="alert">
          This part of the page failed: {(error as Error).message}. Your work is saved, so you can reload the page.
        </p>
      )}
    >
      <Suspense fallback={<progress aria-label="Loading" />}>{children}</Suspense>
    </ErrorBoundary>
  );
}
