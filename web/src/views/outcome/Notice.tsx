import type { ReactNode } from "react";

/** What stands in place of the results while there are none. */
export function Notice({ title, alert, children }: { title: string; alert?: boolean; children: ReactNode }) {
  return (
    <section className="notice panel" role={alert ? "alert" : undefined}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
