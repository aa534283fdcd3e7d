import "./page.css";
import { ErrorBoundary } from "react-error-boundary";
import { asFailure } from "../engine/failure";
import { useWorkspace } from "../state/workspace";
import wheel from "../styles/wheel.svg";
import { DropZone } from "./inputs/DropZone";
import { ExamplePicker } from "./inputs/ExamplePicker";
import { chooseFiles, FileInput } from "./inputs/FileInput";
import { Inputs } from "./inputs/Inputs";
import { Failed } from "./outcome/Failed";
import { OutcomeView } from "./outcome/OutcomeView";

export function Page() {
  const outcome = useWorkspace((workspace) => workspace.outcome);
  return (
    <>
      <header className="masthead">
        <h1>
          <img src={wheel} alt="" width={26} height={26} />
          Fairground
        </h1>
        <ExamplePicker />
        <p className="promise">Drop your own files anywhere. They never leave this browser.</p>
        <button type="button" className="primary" onClick={() => chooseFiles("open")}>
          Open files…
        </button>
        <FileInput />
      </header>
      <main>
        <Inputs />
        <ErrorBoundary resetKeys={[outcome]} fallbackRender={({ error }) => <Failed failure={asFailure(error)} />}>
          <OutcomeView outcome={outcome} />
        </ErrorBoundary>
      </main>
      <DropZone />
    </>
  );
}
