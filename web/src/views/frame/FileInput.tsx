import { createRef } from "react";
import { type Intent, receiveFiles } from "../../state/opening";

const input = createRef<HTMLInputElement>();
let intent: Intent = "open";

/** Opens the browser's file dialog. */
export function chooseFiles(to: Intent): void {
  intent = to;
  input.current?.click();
}

/** This is the page's only file input. Every button that asks for files uses it. */
export function FileInput() {
  return (
    <input
      ref={input}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        void receiveFiles([...(target.files ?? [])], intent);
        intent = "open";
        // Without this, choosing the same file again would fire no change event.
        target.value = "";
      }}
    />
  );
}
