import { useEffect, useState } from "react";
import type { Series } from "../../core/report";
import { reportTrouble } from "../../state/viewpoint";
import type { Run } from "../../state/workspace";

/** Asks the core for one queue's or topology's series. */
export function useSeries(run: Run, path: string, resource: string, label: string): Series | undefined {
  const [answer, setAnswer] = useState<{ resource: string; label: string; series: Series }>();
  useEffect(() => {
    run.engine.series({ queues: [path], resource, label }).then(
      (series) => setAnswer({ resource, label, series }),
      (thrown) => reportTrouble(run, thrown),
    );
  }, [run, path, resource, label]);
  return answer?.resource === resource && answer.label === label ? answer.series : undefined;
}
