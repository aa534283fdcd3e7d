import { X } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { type Dialog, navigate, useNavigation } from "../../state/navigation";
import { useExamples } from "../../state/opening";
import { openExample, reopenEarlier, useWorkspace } from "../../state/workspace";
import { IconButton } from "../indicators";
import { PartBoundary } from "../PartBoundary";
import { bindings } from "./keys";

const dialogs: Record<Dialog, [string, ComponentType]> = {
  examples: ["Examples", Examples],
  share: ["Save and share", lazy(() => import("../share/Share"))],
  keys: ["Keyboard shortcuts", Keys],
};

const show = (dialog: HTMLDialogElement | null) => dialog?.showModal();
/** Closing through the browser's own method restores the focus. */
const closeDialog = (): void => document.querySelector("dialog")?.close();

export function Dialogs() {
  const dialog = useNavigation((navigation) => navigation.dialog);
  if (!dialog) return null;
  const [title, Content] = dialogs[dialog];
  return (
    <dialog
      ref={show}
      className="panel"
      data-dialog={dialog}
      aria-label={title}
      closedby="any"
      onClose={() => navigate({ dialog: undefined })}
    >
      <div className="row">
        <h2>{title}</h2>
        <IconButton icon={X} name="Close" className="quiet icon push" onClick={closeDialog} />
      </div>
      <PartBoundary subject={[dialog]}>
        <Content />
      </PartBoundary>
    </dialog>
  );
}

function Examples() {
  const { examples } = useExamples();
  const earlier = useWorkspace((workspace) => workspace.earlier);
  const card = (name: string, story: string, open: () => void) => {
    const [, lead = story, rest] = /^(.*?[.?]) (.*)$/.exec(story) ?? [];
    return (
      <li key={name + story}>
        <button
          type="button"
          onClick={() => {
            closeDialog();
            open();
          }}
        >
          <code>{name}</code>
          <strong>{lead}</strong>
          <small>{rest}</small>
        </button>
      </li>
    );
  };
  return (
    <>
      <ul className="examples">
        {earlier &&
          card(
            earlier.title,
            "Your earlier work. It was saved with your changes when you opened something else.",
            reopenEarlier,
          )}
        {examples.map((example) => card(example.name, example.story, () => openExample(example)))}
      </ul>
      <p className="muted">
        Or drop your own capacity-scheduler.xml, allocation file, storm.yaml or trace on the page. They never leave this
        browser.
      </p>
    </>
  );
}

function Keys() {
  const pointer = [
    ["Click", "Move the cursor"],
    ["Drag", "Zoom to an interval"],
    ["Ctrl Wheel", "Zoom at the pointer"],
  ];
  return (
    <table className="facts">
      <tbody>
        {[...bindings.map(([shown, , description]) => [shown, description]), ...pointer].map(
          ([shown = "", description]) => (
            <tr key={shown}>
              <th scope="row">{description}</th>
              <td>
                {shown.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </td>
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}
