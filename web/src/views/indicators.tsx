// These small indicators mean the same in every view.
import "./indicators.css";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { ReasonCode } from "../generated/report";
import { causeColour, causeName } from "../text/causes";

export type Shape = "area" | "line" | "dash" | "dot" | "mark" | "corner";

const colourStyle = (colour: string) => ({ color: `var(--${colour})` });

export function LegendItem({ colour, shape, children }: { colour: string; shape?: Shape; children: ReactNode }) {
  return (
    <span className="legend-item">
      <span className="swatch" data-shape={shape} style={colourStyle(colour)} />
      {children}
    </span>
  );
}

export function Cause({ code }: { code: ReasonCode }) {
  return (
    <LegendItem colour={causeColour(code)}>
      <span className="clip">{causeName(code)}</span>
    </LegendItem>
  );
}

export function StateBadge({ state = "not yet" }: { state?: string }) {
  return (
    <span className="state" data-state={state}>
      {state}
    </span>
  );
}

type Amounts = Record<string, number | undefined>;

/** Draws amounts as parts of a whole. Each key names a colour. Later bars are drawn over earlier ones. */
export function Meter({ whole, bars, ticks = {} }: { whole: number; bars: Amounts; ticks?: Amounts }) {
  const fraction = (amount: number) => `${Math.min(100, (100 * amount) / (whole || 1))}%`;
  return (
    <span className="meter">
      {Object.entries(bars).map(([colour, amount = 0]) => (
        <span key={colour} style={{ ...colourStyle(colour), width: fraction(amount) }} />
      ))}
      {Object.entries(ticks).map(([colour, amount]) =>
        amount ? (
          <span key={colour} className="tick" style={{ ...colourStyle(colour), left: fraction(amount) }} />
        ) : null,
      )}
    </span>
  );
}

export function IconButton({
  icon: Icon,
  name,
  ...rest
}: { icon: LucideIcon; name: string } & ComponentProps<"button">) {
  return (
    <button type="button" className="quiet icon" aria-label={name} title={name} {...rest}>
      <Icon />
    </button>
  );
}
