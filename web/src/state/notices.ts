// A notice is a short message about what the user has just done.
import { create } from "zustand";

interface Notice {
  text: string;
  isError?: boolean;
  action?: { name: string; perform: () => void };
}

export const useNotice = create<{ notice?: Notice }>(() => ({}));

export const showNotice = (notice?: Notice): void => useNotice.setState({ notice });

export function showError(thrown: unknown): void {
  showNotice({ text: thrown instanceof Error ? thrown.message : String(thrown), isError: true });
}
