import { Monitor, Moon, Sun } from 'lucide-react';
import { storedValue } from '../api/stored-value.ts';
import { Button } from '../ui/button.tsx';

const THEMES = [
  { id: null, label: "Follow the system's theme", icon: Monitor },
  { id: 'light', label: 'Light theme', icon: Sun },
  { id: 'dark', label: 'Dark theme', icon: Moon },
];

const theme = storedValue('belay.theme');
const apply = () => document.documentElement.setAttribute('data-theme', theme.get() ?? 'system');
theme.subscribe(apply);
apply();

export function ThemeSwitch() {
  const chosen = theme.use();
  return (
    <div role="group" aria-label="Theme" className="flex w-fit rounded-lg bg-muted p-0.5">
      {THEMES.map(({ id, label, icon: Icon }) => (
        <Button
          key={label}
          variant="ghost"
          size="icon"
          aria-label={label}
          aria-pressed={chosen === id}
          onClick={() => theme.set(id)}
          className="size-7 rounded-md aria-pressed:bg-card aria-pressed:text-foreground aria-pressed:shadow-xs [&_svg]:size-3.5"
        >
          <Icon />
        </Button>
      ))}
    </div>
  );
}
