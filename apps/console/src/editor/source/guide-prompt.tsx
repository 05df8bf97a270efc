import { readGuide, renderGuidePrompt } from '@belay/workflow-model';
import { memo, useMemo, useState } from 'react';
import Markdown, { type Components } from 'react-markdown';
import gfm from 'remark-gfm';
import { CodeBlock } from '../../ui/code.tsx';
import { usePaused } from '../page/use-paused.ts';

const PROSE = [
  'space-y-3 text-[13px]/5 wrap-anywhere',
  '[&_h2]:text-lg [&_h3]:border-b [&_h3]:pt-3 [&_h3]:pb-1 [&_h3]:text-[15px] [&_:is(h2,h3,h4,h5,h6)]:font-semibold',
  '[&_ol]:list-decimal [&_ul]:list-disc [&_:is(ol,ul)]:space-y-1 [&_:is(ol,ul)]:pl-5 [&_strong]:font-semibold',
  '[&_:is(code,pre)]:rounded [&_:is(code,pre)]:bg-muted [&_code]:font-mono [&_code]:text-xs [&_:not(pre)>code]:px-1',
  '[&_pre]:p-3 [&_pre]:whitespace-pre-wrap [&_blockquote]:border-l-2 [&_blockquote]:pl-3',
  '[&_:is(td,th)]:border [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1 [&_th]:text-left',
].join(' ');

/** Headings move under the page's own. An image is named and never fetched, and HTML stays text. */
const PARTS: Components = {
  h1: 'h2',
  h2: 'h3',
  h3: 'h4',
  h4: 'h5',
  h5: 'h6',
  img: ({ alt, src }) => `[image: ${alt || String(src)}]`,
  input: ({ checked }) => (checked ? '[x]' : '[ ]'),
  a: ({ href, children }) => (
    <a href={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  ),
};

/** What an assistant is given as its instructions. */
export default function GuidePrompt({ source, isPlain }: { readonly source: string; readonly isPlain: boolean }) {
  const paused = usePaused(source, 250);
  const current = useMemo(() => {
    const { guide } = readGuide(paused);
    return guide && renderGuidePrompt(guide).text;
  }, [paused]);
  const [text, setText] = useState(current);
  if (current !== null && current !== text) setText(current);
  return (
    <div
      role="group"
      aria-label="Prompt"
      tabIndex={0}
      className="h-full overflow-auto bg-card p-5 -outline-offset-2 [&_pre]:max-h-none"
    >
      {current === null && <p className="mb-3 text-warning">Mend the errors to bring the prompt up to date.</p>}
      {text !== null && (isPlain ? <CodeBlock label="The prompt as text" value={text} /> : <Rendered text={text} />)}
    </div>
  );
}

const Rendered = memo(function Rendered({ text }: { readonly text: string }) {
  return (
    <div className={PROSE}>
      <Markdown remarkPlugins={[gfm]} components={PARTS}>
        {text}
      </Markdown>
    </div>
  );
});
