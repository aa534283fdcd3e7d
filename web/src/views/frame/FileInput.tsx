import { createRef } from "react";
import { type Intent, takeFiles } from "../../state/opening";

const input = createRef<HTMLInputElement>();
let intent: Intent = "open";

/** Opens the browser's file dialog. */
export function chooseFiles(to: Intent): void {
  intent = to;
  input.current?.click();
}

/** The page's one file input, behind every button that asks for files. */
export function FileInput() {
  return (
    <input
      ref={input}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        void takeFiles([...(target.files ?? [])], intent);
        intent = "open";
        // Otherwise choosing the same file again, once it is mended, would be no change.
        target.value = "";
      }}
    />
  );
}
