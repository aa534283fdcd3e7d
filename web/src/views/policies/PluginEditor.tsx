import sdk from "@plugins/sdk/assemblyscript/fairground.ts?raw";
import { Download, Play } from "lucide-react";
import { useState } from "react";
import type { Compiled, Compiler } from "../../compiler/compiler";
import { starter, templates } from "../../compiler/templates";
import { inOneShotWorker } from "../../engine/oneShotWorker";
import { download } from "../../state/files";
import { showError, showNotice } from "../../state/notices";
import { tryPlugins } from "../../state/opening";
import { updateWork, useWork } from "../../state/workspace";
import { Editor, type LineFinding } from "../files/Editor";
import { IconButton } from "../indicators";

const compile = (source: string) =>
  inOneShotWorker<Compiler, Compiled>(
    new Worker(new URL("../../compiler/compiler.ts", import.meta.url), { type: "module" }),
    (compiler) => compiler.compile(source),
  );

const none: LineFinding[] = [];

/** The user writes and compiles an AssemblyScript plugin here. */
export function PluginEditor() {
  const source = useWork((work) => work.source) ?? starter;
  const [findings, setFindings] = useState(none);
  const [isBusy, setIsBusy] = useState(false);
  const [showsSdk, setShowsSdk] = useState(false);
  const [place, setPlace] = useState<{ line: number }>();

  const startFrom = (template?: string) => {
    if (![...templates.values()].includes(source)) {
      showNotice({
        text: "The template has replaced your plugin.",
        action: { name: "Undo", perform: () => updateWork({ source }) },
      });
    }
    updateWork({ source: template });
    setFindings(none);
    setShowsSdk(false);
  };
  const run = async () => {
    setIsBusy(true);
    try {
      const { module, findings } = await compile(source);
      setFindings(findings);
      if (module) await tryPlugins([{ name: "plugin.wasm", data: module }]);
    } catch (thrown) {
      showError(`The compiler failed: ${(thrown as Error).message}`);
    }
    setIsBusy(false);
  };
  return (
    <>
      <div className="toolbar plugin-editor">
        <h2>Editor</h2>
        <select aria-label="Template" value="" onChange={({ target }) => startFrom(templates.get(target.value))}>
          <option value="" disabled>
            Template…
          </option>
          {[...templates.keys()].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" className="quiet" aria-pressed={showsSdk} onClick={() => setShowsSdk(!showsSdk)}>
          SDK
        </button>
        <IconButton icon={Download} name="Download plugin.ts" onClick={() => download("plugin.ts", source)} />
        <button type="button" className="primary push" disabled={isBusy} onClick={run}>
          <Play /> {isBusy ? "Compiling…" : "Compile and run"}
        </button>
      </div>
      {showsSdk ? (
        <Editor key="sdk" name="fairground.ts" text={sdk} lineFindings={none} />
      ) : (
        <Editor
          name="plugin.ts"
          text={source}
          lineFindings={findings}
          place={place}
          onChange={(typed) => updateWork({ source: typed })}
        />
      )}
      {findings.length > 0 && (
        <div className="file-findings compiler" role="alert">
          <ul className="findings">
            {findings.map(({ severity, line, message }) => (
              <li key={`${line}:${message}`} data-severity={severity}>
                <strong>{severity}</strong>{" "}
                {line > 0 && (
                  <button type="button" className="link" onClick={() => setPlace({ line })}>
                    plugin.ts:{line}
                  </button>
                )}{" "}
                {message}
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
