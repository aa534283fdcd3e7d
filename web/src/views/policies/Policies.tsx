import "./policies.css";
import { Download, Trash2, Upload } from "lucide-react";
import { useCallback } from "react";
import type { Manifest, Plugin as PluginUse } from "../../generated/report";
import { download, isModule, type UserFile } from "../../state/files";
import { manifestOf, paramsOf, withoutPlugin, withParams } from "../../state/policies";
import { useRuns } from "../../state/runs";
import { moveCursor } from "../../state/time";
import { currentWork, replaceInputs, updateWork, useWork } from "../../state/workspace";
import { counted, formatBytes, formatCount, formatMoment } from "../../text/format";
import { chooseFiles } from "../frame/FileInput";
import { IconButton } from "../indicators";
import { TextField } from "../TextField";
import { useAnswer } from "../useAnswer";
import { PluginEditor } from "./PluginEditor";

export default function Policies() {
  const modules = useWork((work) => work.inputs).files.filter(isModule);
  return (
    <>
      <div className="toolbar">
        <h2>Policies</h2>
        <button type="button" className="push" onClick={() => chooseFiles("add")}>
          <Upload /> Upload a module…
        </button>
      </div>
      <div className="plugins stack">
        {modules.length === 0 && (
          <p className="muted">
            The scheduler uses its own rules. A plugin can replace how it places containers, or how it divides the
            cluster.
          </p>
        )}
        {modules.map((module) => (
          <Plugin key={module.name} module={module} />
        ))}
      </div>
      <PluginEditor />
    </>
  );
}

function Plugin({ module }: { module: UserFile }) {
  const { name, data } = module;
  const { value: manifest, error } = useAnswer(useCallback(() => manifestOf(module), [module]));
  const plugins = useRuns((runs) => (runs.status === "done" ? runs.run?.report.plugins : undefined));
  const uses = plugins?.filter(({ sha256 }) => sha256 === manifest?.sha256);
  return (
    <section className="card stack" aria-label={name}>
      <div className="row">
        <h3 className="clip">{manifest?.name ?? name}</h3>
        <small className="clip">
          {name}, {formatBytes(data.length)}
        </small>
        <IconButton
          icon={Download}
          name={`Download ${name}`}
          className="quiet icon push"
          onClick={() => download(name, data)}
        />
        <IconButton
          icon={Trash2}
          name={`Remove ${name}`}
          onClick={() => replaceInputs(withoutPlugin(currentWork().inputs, name), `${name} was removed.`)}
        />
      </div>
      {error && <p>{error.message}</p>}
      {manifest && <Params file={name} manifest={manifest} inForce={uses?.[0]?.params} />}
      {manifest && uses?.length === 0 && (
        <p className="muted">This plugin is not used, because another one has its role.</p>
      )}
      {uses?.map((use) => (
        <PluginUsage key={use.hook} use={use} />
      ))}
    </section>
  );
}

function Params({ file, manifest, inForce }: { file: string; manifest: Manifest; inForce?: Record<string, string> }) {
  const inputs = useWork((work) => work.inputs);
  const given = new Map(Object.entries(paramsOf(inputs, file) ?? {}));
  const set = (name: string, value: string) => {
    const params = [...new Map([...given, [name, value]])].filter(([, text]) => text);
    updateWork({ inputs: withParams(inputs, file, manifest, Object.fromEntries(params)) });
  };
  return manifest.params?.map(({ name, default: fallback, help }) => (
    <div key={name} className="setting">
      <label htmlFor={`${file}/${name}`} className="clip">
        {name}
      </label>
      <TextField
        id={`${file}/${name}`}
        placeholder={inForce?.[name] ?? fallback}
        value={given.get(name) ?? ""}
        onCommit={(value) => set(name, value)}
      />
      <small>{help}</small>
    </div>
  ));
}

function PluginUsage({ use: { hook, calls, fuel, lines, log = [] } }: { use: PluginUse }) {
  return (
    <>
      <p title="A unit of fuel is about one instruction.">
        <code>{hook}</code>: {counted(calls, "call")}, {formatCount(fuel)} fuel
        {calls > 0 && `, ${formatCount(fuel / calls)} per call`}
      </p>
      {lines > 0 && (
        <details open={lines <= 3}>
          <summary>
            Log: {lines > log.length && `the first ${log.length} of `}
            {counted(lines, "line")}
          </summary>
          <ol className="log">
            {log.map(({ timeMs, level, text }, i) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and have no state.
              <li key={i}>
                <button type="button" className="link" onClick={() => moveCursor(timeMs)}>
                  {formatMoment(timeMs)}
                </button>{" "}
                <span className="muted">{level}</span> {text}
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}
