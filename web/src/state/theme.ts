import { create } from "zustand";

const storageKey = "fairground-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map<string, string>();

export const useTheme = create(() => ({ dark: false }));

function apply(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  resolved.clear();
  useTheme.setState({ dark });
}

/** If the browser refuses storage, the choice lasts until the page is closed. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function follow(): void {
  const chosen = withStorage((storage) => storage.getItem(storageKey));
  apply(chosen ? chosen === "dark" : system.matches);
}

system.addEventListener("change", follow);
follow();

/** If the user chooses the system's theme, the page follows the system again. */
export function toggleTheme(): void {
  const dark = !useTheme.getState().dark;
  withStorage((storage) =>
    dark === system.matches ? storage.removeItem(storageKey) : storage.setItem(storageKey, dark ? "dark" : "light"),
  );
  apply(dark);
}

/** Returns a colour of the theme in a form that a canvas accepts. */
export function colour(name: string): string {
  let value = resolved.get(name);
  if (value === undefined) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    value = getComputedStyle(probe).color;
    probe.remove();
    resolved.set(name, value);
  }
  return value;
}
