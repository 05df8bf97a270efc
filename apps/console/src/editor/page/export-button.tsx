import { looksLikeJson } from '@belay/workflow-model';
import { Download } from 'lucide-react';
import { Button } from '../../ui/button.tsx';

export function ExportButton({ name, source }: Readonly<Record<'name' | 'source', string>>) {
  const save = () => download(`${name}.${looksLikeJson(source) ? 'json' : 'yaml'}`, source);
  return (
    <Button variant="ghost" size="icon" aria-label="Export the file" onClick={save}>
      <Download />
    </Button>
  );
}

function download(name: string, text: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
