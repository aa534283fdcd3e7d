import "./frame.css";
import { SidePanel } from "../panel/SidePanel";
import { Dialogs } from "./Dialogs";
import { DropZone } from "./DropZone";
import { FileInput } from "./FileInput";
import { useKeys } from "./keys";
import { Masthead } from "./Masthead";
import { Stage } from "./Stage";
import { Toast } from "./Toast";

export function Page() {
  useKeys();
  return (
    <>
      <Masthead />
      <div className="body">
        <Stage />
        <SidePanel />
      </div>
      <Dialogs />
      <Toast />
      <FileInput />
      <DropZone />
    </>
  );
}
