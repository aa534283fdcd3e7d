import { useEffect, useState } from "react";

export interface Answer<T> {
  value?: T;
  error?: Error;
}

/** Returns the latest result of `ask`. It asks again whenever it gets a different function, so memoise that. */
export function useAnswer<T>(ask: () => Promise<T>): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isCurrent = true;
    ask().then(
      (value) => isCurrent && setAnswer({ value }),
      (error) => isCurrent && setAnswer({ error }),
    );
    return () => {
      isCurrent = false;
    };
  }, [ask]);
  return answer;
}
