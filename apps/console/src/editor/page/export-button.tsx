import { looksLikeJson } from '@belay/workflow-model';
import { Download } from 'lucide-react';
import { Button } from '../../ui/button.tsx';
import { download } from '../../ui/download.ts';

export function ExportButton({ name, source }: Readonly<Record<'name' | 'source', string>>) {
  const save = () => download(`${name}.${looksLikeJson(source) ? 'json' : 'yaml'}`, source);
  return (
    <Button variant="ghost" size="icon" aria-label="Export the file" onClick={save}>
      <Download />
    </Button>
  );
}
