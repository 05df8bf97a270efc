import { useEffect, useEffectEvent } from 'react';

/** Elements that keep the browser's own undo: dialogs, search boxes, and a name that is still being edited. */
const OWN_UNDO = 'dialog, [type=search], [data-own-undo], .cm-panel';

export function useShortcuts(actions: Readonly<Record<'undo' | 'redo' | 'save', () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const { undo, redo, save } = actions;
    const action = { z: event.shiftKey ? redo : undo, y: redo, s: save }[event.key.toLowerCase()];
    const [target] = event.composedPath();
    if (!action || (action !== save && target instanceof Element && target.closest(OWN_UNDO))) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
