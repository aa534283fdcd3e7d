import type { Amounts, Component } from "../../generated/report";
import { formatAmount, formatResources } from "../../text/format";
import { hues } from "../chart/paint";

export const formatAmounts = ({ cpu, onHeap, offHeap, generic }: Amounts): string =>
  formatResources({ memory: onHeap + offHeap, cpu, ...generic });

export function formatShared(amounts?: Amounts): string | undefined {
  const shared = (amounts?.sharedOnHeap ?? 0) + (amounts?.sharedOffHeap ?? 0);
  return shared > 0 ? `${formatAmount(shared, "memory")} shared` : undefined;
}

/** Reports whether Nimbus added the component, as it does the ackers. */
export const isSystem = (name: string): boolean => name.startsWith("__");

export function hueOf(components: Component[], name: string): string {
  const i = components
    .filter((component) => !isSystem(component.name))
    .findIndex((component) => component.name === name);
  return i < 0 ? "idle" : `hue-${i % hues}`;
}
