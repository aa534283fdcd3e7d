import "./chart.css";
import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { useTheme } from "../../state/theme";

export interface Size {
  width: number;
  height: number;
}

export type Context2D = CanvasRenderingContext2D;

export function useSize<E extends HTMLElement>(): [RefObject<E | null>, Size] {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width: Math.floor(entry.contentRect.width), height: Math.floor(entry.contentRect.height) });
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** Redraws whenever `draw`, the size or the theme changes. `draw` works in CSS pixels. */
export function Canvas({ size: { width, height }, draw }: { size: Size; draw: (ctx: Context2D, size: Size) => void }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  useLayoutEffect(() => {
    const ctx = canvas.current?.getContext("2d");
    if (!ctx || !theme) return;
    ctx.canvas.width = width * devicePixelRatio;
    ctx.canvas.height = height * devicePixelRatio;
    ctx.scale(devicePixelRatio, devicePixelRatio);
    draw(ctx, { width, height });
  }, [draw, width, height, theme]);
  return <canvas ref={canvas} style={{ width, height }} />;
}
