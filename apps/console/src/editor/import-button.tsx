import { BelayError, DEFAULT_DOCUMENT_LIMITS, decodeDocument } from '@belay/workflow-model';
import { Upload } from 'lucide-react';
import { useRef } from 'react';
import { Button } from '../ui/button.tsx';

interface ImportProps {
  readonly compact?: boolean;
  readonly onText: (text: string) => void;
  readonly onError: (error: unknown) => void;
}

export function ImportButton({ compact, onText, onError }: ImportProps) {
  const input = useRef<HTMLInputElement>(null);
  const look = compact ? ({ variant: 'ghost', size: 'icon', 'aria-label': 'Import a file' } as const) : {};
  return (
    <>
      <Button {...look} onClick={() => input.current?.click()}>
        <Upload /> {!compact && 'Import a file'}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept=".json,.jsonc,.yaml,.yml"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) readFile(file).then(onText, onError);
          // Clear the input, or choosing the same file again would fire no change event.
          target.value = '';
        }}
      />
    </>
  );
}

async function readFile(file: File): Promise<string> {
  const { bytes } = DEFAULT_DOCUMENT_LIMITS;
  if (file.size > bytes) throw new BelayError('invalid_workflow', `${file.name} is larger than ${bytes} bytes.`);
  const { text, fault } = decodeDocument(new Uint8Array(await file.arrayBuffer()));
  if (fault) throw new BelayError('invalid_workflow', `${file.name}: ${fault.problem.message}`);
  return text;
}
