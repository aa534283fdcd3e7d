// A notice is a short message about what the user has just done.
import { create } from "zustand";

interface Notice {
  text: string;
  isError?: boolean;
  action?: { name: string; act: () => void };
}

export const useNotice = create<{ notice?: Notice }>(() => ({}));

export const tell = (notice?: Notice): void => useNotice.setState({ notice });

export function complain(thrown: unknown): void {
  tell({ text: thrown instanceof Error ? thrown.message : String(thrown), isError: true });
}
