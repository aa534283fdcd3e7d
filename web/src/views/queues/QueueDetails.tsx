import { useCallback, useId } from "react";
import type { Run } from "../../engine/run";
import { draft } from "../../engine/sharedWorker";
import type { Setting } from "../../generated/report";
import { navigate, useNavigation } from "../../state/navigation";
import { useRuns } from "../../state/runs";
import { useReportAtCursor } from "../../state/snapshot";
import { editFiles, useWork } from "../../state/workspace";
import { counted, formatAmount, formatDuration, formatMoment, formatResources, resourcesOf } from "../../text/format";
import { partialMark, partialNote } from "../../text/metrics";
import { settingHelp, shortSetting } from "../../text/settings";
import { HeldBack } from "../apps/HeldBack";
import { isComplete, isWaitPartial } from "../apps/selection";
import { FileLink } from "../files/Findings";
import { TextField } from "../TextField";
import { useAnswer } from "../useAnswer";
import { amountsOf, figuresOf, isWithin, partitionOf, queueIn } from "./tree";

export function QueueDetails({ run, path }: { run: Run; path: string }) {
  return (
    <>
      <QueueFigures run={run} path={path} />
      <Settings path={path} />
      <HeldBack run={run} queue={path} />
    </>
  );
}

function QueueFigures({ run, path }: { run: Run; path: string }) {
  const report = useReportAtCursor(run);
  const label = useNavigation((navigation) => navigation.label);
  const allowance = useRuns(({ allowances }) => allowances.find((a) => a.path === path && (a.label ?? "") === label));
  const partition = partitionOf(queueIn(report, path), label);
  const whole = queueIn(run.report, path);
  const apps = run.report.apps.filter((app) => isWithin(app.destination ?? app.queue, path));
  const resources = resourcesOf(report.summary.utilization);
  return (
    <section>
      {partition ? (
        <table className="facts">
          <thead>
            <tr>
              <th scope="col">At {formatMoment(report.timeMs)}</th>
              {resources.map((resource) => (
                <th key={resource} scope="col">
                  {resource}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {figuresOf(report.scheduler).map(([key, name]) => (
              <tr key={key}>
                <th scope="row">{name}</th>
                {resources.map((resource) => (
                  <td key={resource}>
                    {formatAmount(amountsOf((part) => partition[part]?.[resource])[key], resource)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p className="muted">This queue does not exist at {formatMoment(report.timeMs)}.</p>
      )}
      {allowance?.oneUser && (
        <p>
          On an idle cluster one user may take <strong>{formatResources(allowance.oneUser)}</strong>, and{" "}
          <strong>{counted(allowance.ams, "app")}</strong> may run at once.
        </p>
      )}
      {whole && whole.apps > 0 && (
        <p>
          Over the whole run it has{" "}
          <button type="button" className="link" onClick={() => navigate({ view: "apps", queue: path })}>
            {counted(whole.apps, "app")}
          </button>{" "}
          and {counted(whole.preempted, "preemption")}. The p95 wait is{" "}
          <Time ms={whole.waitMs.p95} isPartial={apps.some(isWaitPartial)} />, and the p95 turnaround is{" "}
          <Time ms={whole.turnaroundMs.p95} isPartial={!apps.every(isComplete)} />.
        </p>
      )}
    </section>
  );
}

function Time({ ms, isPartial }: { ms: number; isPartial: boolean }) {
  return (
    <strong className="no-wrap" title={isPartial ? partialNote : undefined}>
      {formatDuration(ms) + partialMark(isPartial)}
    </strong>
  );
}

function Settings({ path }: { path: string }) {
  const inputs = useWork((work) => work.inputs);
  const { value, error } = useAnswer(useCallback(() => draft(inputs, { queue: path }), [inputs, path]));
  return (
    <section aria-label="Settings">
      <h3>
        Settings <small>Changes go into your file.</small>
      </h3>
      {error && <p className="muted">Fix the error in the files to change settings here.</p>}
      {value?.settings?.map((setting) => (
        <SettingField key={setting.name} setting={setting} path={path} />
      ))}
    </section>
  );
}

function SettingField({ setting, path }: { setting: Setting; path: string }) {
  const id = useId();
  const name = shortSetting(setting.name).replace(`${path}.`, "");
  return (
    <div className="setting" data-long={setting.value.length > 7}>
      <label htmlFor={id} className="clip" title={setting.name}>
        {name}
      </label>
      <TextField
        id={id}
        placeholder="default"
        value={setting.value}
        onCommit={(to) => editFiles({ edits: [{ ...setting, to }] })}
      />
      <small>
        {settingHelp.get(name)} {setting.file && <FileLink short file={setting.file} line={setting.line} />}
      </small>
    </div>
  );
}
