import { useEffect, useState } from 'react';
import { useSession } from '../api/session.ts';
import { isFinal, RunHistory, type RunSnapshot } from './run-history.ts';

/** However fast updates come, the page is drawn no more often than this. */
const REDRAW_MS = 150;
/** A tab that is hidden for this long closes its stream, since a browser allows only six connections to a server. */
const HIDDEN_MS = 5000;

/** Follows a run from its first update, so that a reload shows the same history. */
export function useLiveRun(id: string) {
  const { client } = useSession();
  const [snapshot, setSnapshot] = useState<RunSnapshot>(() => new RunHistory().snapshot());
  const [isLost, setLost] = useState(false);
  const [error, setError] = useState<unknown>(null);
  const [attempt, setAttempt] = useState(0);
  const isWatched = useIsWatched() || isFinal(snapshot.status);

  useEffect(() => {
    if (!isWatched) return undefined;
    const stop = new AbortController();
    const history = new RunHistory();
    let redraw: ReturnType<typeof setTimeout> | undefined;
    const follow = async () => {
      setError(null);
      const onConnection = (state: string) => setLost(state === 'lost');
      for await (const update of client.runs.follow(id, { signal: stop.signal, onConnection })) {
        history.apply(update);
        redraw ??= setTimeout(() => {
          redraw = undefined;
          setLost(false);
          setSnapshot(history.snapshot());
        }, REDRAW_MS);
      }
    };
    follow().catch((thrown: unknown) => stop.signal.aborted || setError(thrown));
    return () => {
      stop.abort();
      clearTimeout(redraw);
    };
  }, [client, id, attempt, isWatched]);

  return { ...snapshot, isLost, error, reconnect: () => setAttempt(attempt + 1) };
}

function useIsWatched(): boolean {
  const [isWatched, setWatched] = useState(true);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const look = () => {
      clearTimeout(timer);
      timer = setTimeout(() => setWatched(!document.hidden), document.hidden ? HIDDEN_MS : 0);
    };
    look();
    document.addEventListener('visibilitychange', look);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', look);
    };
  }, []);
  return isWatched;
}
