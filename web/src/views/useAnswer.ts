import { useEffect, useState } from "react";

export interface Answer<T> {
  value?: T;
  error?: Error;
}

/** The answer to the latest question that has one. Ask must keep its identity until the question changes. */
export function useAnswer<T>(ask: () => Promise<T>): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer({ value }),
      (error) => isWanted && setAnswer({ error }),
    );
    return () => {
      isWanted = false;
    };
  }, [ask]);
  return answer;
}
